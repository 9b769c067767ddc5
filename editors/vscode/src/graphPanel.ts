import { Uri, ViewColumn, window, type Disposable, type WebviewPanel } from "vscode";
import { GraphFeed } from "./graphFeed";
import { graphPage } from "./graph/page";
import type { Server } from "./server";

/** The one graph panel, opened on demand. */
export class GraphPanel implements Disposable {
  private panel: WebviewPanel | undefined;

  constructor(
    private readonly extension: Uri,
    private readonly server: Server,
  ) {}

  show(): void {
    const editor = window.activeTextEditor;
    if (!editor || !this.server.serves(editor.document)) return;
    if (this.panel) {
      this.panel.reveal(undefined, true);
      return;
    }
    const assets = Uri.joinPath(this.extension, "out", "webview");
    const panel = window.createWebviewPanel(
      "spvflow.graph",
      "Control Flow",
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [assets], retainContextWhenHidden: true },
    );
    const feed = new GraphFeed(panel, editor, this.server);
    panel.onDidDispose(() => {
      feed.dispose();
      this.panel = undefined;
    });
    const asset = (name: string) => panel.webview.asWebviewUri(Uri.joinPath(assets, name)).toString();
    panel.webview.html = graphPage({
      cspSource: panel.webview.cspSource,
      script: asset("main.js"),
      worker: asset("worker.js"),
      style: asset("style.css"),
    });
    this.panel = panel;
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
