import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import type { Focus, GraphHost, Requests } from "@spvflow/shared/graph/host";
import { defaultOptions, type FromPage, type Options, type ToPage } from "@spvflow/shared/graph/messages";
import { GraphPresenter } from "@spvflow/shared/graph/presenter";
import type { Position } from "@spvflow/shared/protocol";
import { offerDownload } from "./saving";
import type { Workbench } from "./workbench";

/** The graph's host in the playground. Its page is the extension's, in a frame. */
export class FrameHost implements GraphHost {
  readonly presenter = new GraphPresenter(this);
  options = defaultOptions;

  constructor(
    private readonly frame: HTMLIFrameElement,
    private readonly bench: Workbench,
    onOptionsChange: () => void,
  ) {
    addEventListener("message", ({ source, data }: MessageEvent<FromPage>) => {
      if (source !== frame.contentWindow) return;
      if (data.type === "options" && JSON.stringify(data.options) !== JSON.stringify(this.options)) {
        this.options = data.options;
        onOptionsChange();
      }
      void this.presenter.receive(data);
    });
    frame.onload = () => this.choose(this.options);
    frame.src = "graph.html";
  }

  choose(options: Options): void {
    this.options = options;
    this.post({ type: "options", options });
  }

  followCursor(): void {
    const { uri, file, cursor } = this.bench;
    this.presenter.follow({ uri, fileName: file.name || "pasted", position: cursor });
  }

  ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    return this.bench.ask(method, params);
  }

  post(message: ToPage): void {
    this.frame.contentWindow?.postMessage(message);
  }

  isVisible(): boolean {
    return true;
  }

  isEditable(): boolean {
    return true;
  }

  moveCursor(position: Position, focus: Focus): Promise<void> {
    this.bench.moveCursor(position);
    if (focus === "text") this.bench.focus();
    return Promise.resolve();
  }

  applyEdit(edit: WorkspaceEdit): Promise<void> {
    this.bench.view.dispatch({ changes: this.bench.changesOf(edit) });
    return Promise.resolve();
  }

  save(suggestedName: string, text: string): Promise<void> {
    offerDownload(suggestedName, text);
    return Promise.resolve();
  }
}
