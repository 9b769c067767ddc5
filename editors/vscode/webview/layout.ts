import type { Graph } from "@viz-js/viz";
import type { LayoutResult } from "./worker";

const patienceMilliseconds = 4000;

/** Runs Graphviz on another thread, one graph at a time, where a slow layout can be abandoned. */
export class Layout {
  private readonly script: Promise<string>;
  private worker: Worker | undefined;

  constructor(scriptUrl: string) {
    this.script = fetch(scriptUrl)
      .then((response) => response.blob())
      .then((blob) => URL.createObjectURL(blob));
  }

  async run(graph: Graph): Promise<LayoutResult> {
    const worker = (this.worker ??= new Worker(await this.script));
    let timer: number | undefined;
    const result = await new Promise<LayoutResult>((resolve) => {
      timer = setTimeout(resolve, patienceMilliseconds, { error: "the layout takes too long" });
      worker.onmessage = ({ data }: MessageEvent<LayoutResult>) => {
        resolve(data);
      };
      worker.postMessage(graph);
    });
    clearTimeout(timer);
    if ("error" in result) {
      worker.terminate();
      this.worker = undefined;
    }
    return result;
  }
}
