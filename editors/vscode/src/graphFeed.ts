import {
  Disposable,
  languages,
  window,
  workspace,
  type TextEditor,
  type Uri,
  type WebviewPanel,
} from "vscode";
import { cursorOf, moveCursor, paramsAtCursor } from "./editor";
import { holds } from "./graph/lookup";
import type { FromWebview, ToWebview } from "./graph/messages";
import type { FunctionGraph, Range } from "./protocol";
import type { Server } from "./server";

/** A pause this long ends a burst of typing. The graph of a large function is megabytes. */
const quietMilliseconds = 120;

/** Keeps a panel on the function at the cursor of the SPIR-V editor that was active last. */
export class GraphFeed implements Disposable {
  /** What the panel shows, while that is up to date. */
  private graph: FunctionGraph | null = null;
  private timer: NodeJS.Timeout | undefined;
  /** Rises with every change, so that an answer which a change has overtaken is dropped. */
  private generation = 0;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly panel: WebviewPanel,
    private editor: TextEditor,
    private readonly server: Server,
  ) {
    this.subscriptions = Disposable.from(
      server.onDidStart(this.refresh),
      panel.onDidChangeViewState(this.refresh),
      panel.webview.onDidReceiveMessage(async (message: FromWebview) => {
        if (message.type === "ready") this.refresh();
        else await this.reveal(message.range);
      }),
      window.onDidChangeActiveTextEditor((active) => {
        if (active?.document.languageId !== "spirv" || active === this.editor) return;
        this.editor = active;
        this.refresh();
      }),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === this.editor) this.followCursor();
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        this.refreshIfShown([document.uri]);
      }),
      workspace.onDidCloseTextDocument(({ uri }) => {
        this.refreshIfShown([uri]);
      }),
      languages.onDidChangeDiagnostics(({ uris }) => {
        this.refreshIfShown(uris);
      }),
    );
  }

  dispose(): void {
    this.invalidate();
    this.subscriptions.dispose();
  }

  private invalidate(): void {
    this.graph = null;
    this.generation++;
    clearTimeout(this.timer);
  }

  private readonly refresh = (): void => {
    this.invalidate();
    if (this.panel.visible) this.timer = setTimeout(() => void this.fetch(), quietMilliseconds);
  };

  private refreshIfShown(changed: readonly Uri[]): void {
    const shown = this.editor.document.uri.toString();
    if (changed.some((uri) => uri.toString() === shown)) this.refresh();
  }

  private followCursor(): void {
    const cursor = cursorOf(this.editor);
    if (this.graph && holds(this.graph, cursor)) this.post({ type: "cursor", cursor });
    else this.refresh();
  }

  private async fetch(): Promise<void> {
    const generation = this.generation;
    const message = await this.describeCursor();
    if (generation !== this.generation) return;
    this.graph = message.type === "graph" ? message.graph : null;
    this.post(message);
  }

  private async describeCursor(): Promise<ToWebview> {
    if (this.editor.document.isClosed)
      return { type: "notice", text: "Open a SPIR-V file to see its graph." };
    const params = paramsAtCursor(this.editor);
    try {
      const graph = await this.server.graph(params);
      if (!graph) return { type: "notice", text: "This file has no function with blocks." };
      return { type: "graph", uri: params.textDocument.uri, graph, cursor: params.position };
    } catch (error) {
      return { type: "notice", text: error instanceof Error ? error.message : String(error) };
    }
  }

  private async reveal(range: Range): Promise<void> {
    const { document, viewColumn } = this.editor;
    moveCursor(await window.showTextDocument(document, viewColumn), range);
  }

  private post(message: ToWebview): void {
    void this.panel.webview.postMessage(message);
  }
}
