import {
  Disposable,
  languages,
  window,
  workspace,
  type TextEditor,
  type Uri,
  type WebviewPanel,
} from "vscode";
import { cursorOf, moveCursor } from "./editor";
import type { Mode } from "./graph/diagram";
import { blockAt, holds } from "./graph/lookup";
import type { FromWebview, ToWebview } from "./graph/messages";
import { SceneComposer } from "./graph/scene";
import type { FunctionGraph, Range } from "./protocol";
import type { Server } from "./server";

/** A pause this long ends a burst of typing. The graph of a large function is megabytes. */
const quietMilliseconds = 120;

/** Keeps a panel on the function at the cursor of the SPIR-V editor that was active last. */
export class GraphFeed implements Disposable {
  /** What the panel shows, while that is up to date. */
  private graph: FunctionGraph | null = null;
  private current: number | undefined;
  private mode: Mode = "flow";
  private readonly composer = new SceneComposer();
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
      panel.onDidChangeViewState(() => {
        if (!this.graph) this.refresh();
      }),
      panel.webview.onDidReceiveMessage(async (message: FromWebview) => {
        if (message.type === "reveal") {
          await this.reveal(message.range);
          return;
        }
        this.mode = message.mode;
        if (this.graph) this.show(this.graph);
        else this.refresh();
      }),
      window.onDidChangeActiveTextEditor((active) => {
        if (!active || !server.serves(active.document) || active === this.editor) return;
        // A click on the old graph would otherwise land in the new file.
        if (active.document !== this.editor.document) this.notify("Drawing…");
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
    if (!this.graph || !holds(this.graph, cursor)) this.refresh();
    else if (blockAt(this.graph, cursor) !== this.current) this.show(this.graph);
  }

  private async fetch(): Promise<void> {
    const generation = this.generation;
    const answer = await this.graphOrExcuse();
    if (generation !== this.generation) return;
    if (typeof answer === "string") this.notify(answer);
    else this.show(answer);
  }

  private async graphOrExcuse(): Promise<FunctionGraph | string> {
    if (this.editor.document.isClosed) return "Open a SPIR-V file to see its graph.";
    try {
      return (await this.server.graph(this.editor)) ?? "This file has no function with blocks.";
    } catch (error) {
      return error instanceof Error ? error.message : String(error);
    }
  }

  private show(graph: FunctionGraph): void {
    this.graph = graph;
    this.current = blockAt(graph, cursorOf(this.editor));
    const uri = this.editor.document.uri.toString();
    this.post({ type: "scene", scene: this.composer.compose(uri, graph, this.mode, this.current) });
  }

  private notify(text: string): void {
    this.post({ type: "notice", text });
  }

  private async reveal(range: Range): Promise<void> {
    const { document, viewColumn } = this.editor;
    moveCursor(await window.showTextDocument(document, viewColumn), range);
  }

  private post(message: ToWebview): void {
    void this.panel.webview.postMessage(message);
  }
}
