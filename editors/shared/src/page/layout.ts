import type { Graph } from "@viz-js/viz";
import { download } from "../download";
import type { LayoutResult } from "./worker";

const patienceMilliseconds = 4000;

/** Runs Graphviz on another thread, one graph at a time, where a slow layout can be abandoned. */
export class Layout {
  private script: string | undefined;
  private worker: Worker | undefined;
  private last: { source: string; result: LayoutResult } | undefined;

  constructor(private readonly scriptUrl: string) {}

  async run(graph: Graph): Promise<LayoutResult> {
    const source = JSON.stringify(graph);
    if (source !== this.last?.source) this.last = { source, result: await this.runAnew(graph) };
    return this.last.result;
  }

  private async runAnew(graph: Graph): Promise<LayoutResult> {
    const worker = (this.worker ??= await this.startWorker());
    let timer: number | undefined;
    const result = await new Promise<LayoutResult>((resolve) => {
      timer = setTimeout(resolve, patienceMilliseconds, { error: "the layout takes too long" });
      worker.onmessage = ({ data }: MessageEvent<LayoutResult>) => resolve(data);
      worker.postMessage(graph);
    });
    clearTimeout(timer);
    if ("error" in result) {
      worker.terminate();
      this.worker = undefined;
    }
    return result;
  }

  /** Loading Graphviz can take seconds on a busy machine, which must not count against the first layout. */
  private async startWorker(): Promise<Worker> {
    this.script ??= URL.createObjectURL(await download(this.scriptUrl, "Graphviz"));
    const worker = new Worker(this.script);
    await new Promise((resolve, reject) => {
      worker.onmessage = resolve;
      worker.onerror = () => reject(new Error("Graphviz does not start"));
    });
    return worker;
  }
}
