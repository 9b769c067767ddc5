import {
  Uri,
  ViewColumn,
  window,
  workspace,
  type Disposable,
  type WebviewPanel,
  type WebviewPanelSerializer,
} from "vscode";
import { editorAtHand } from "../editor";
import { graphPage } from "@spvflow/shared/graph/page";
import { GraphFeed, panelTitle } from "./feed";
import type { Server } from "../server";
import type { PanelState } from "./messages";

const viewType = "spvflow.graph";

interface OpenPanel {
  panel: WebviewPanel;
  feed: GraphFeed;
}

/** The one graph panel, opened on demand, and again after a reload. */
export class GraphPanel implements WebviewPanelSerializer<PanelState | undefined>, Disposable {
  private open: OpenPanel | undefined;
  private readonly registration = window.registerWebviewPanelSerializer(viewType, this);

  constructor(
    private readonly extension: Uri,
    private readonly server: Server,
  ) {}

  /** The panel itself stays, for VS Code to restore. */
  dispose(): void {
    this.registration.dispose();
    this.open?.feed.dispose();
  }

  /** Opens the graph beside the text. Once it is in sight, gives it the keyboard. */
  show(): void {
    const editor = editorAtHand();
    if (!editor || !this.server.serves(editor.document)) {
      if (this.open?.panel.active) return;
      void window.showInformationMessage(
        "The graph is drawn for SPIR-V assembly in a file or an untitled editor.",
      );
      return;
    }
    const textColumn = window.tabGroups.activeTabGroup.viewColumn;
    if (this.open) {
      const { panel } = this.open;
      const coversText = panel.viewColumn === textColumn && !panel.active;
      panel.reveal(coversText ? ViewColumn.Beside : panel.viewColumn, !panel.visible);
    }
    const { feed } =
      this.open ??
      this.adopt(
        window.createWebviewPanel(
          viewType,
          panelTitle,
          { viewColumn: ViewColumn.Beside, preserveFocus: true },
          { retainContextWhenHidden: true },
        ),
      );
    feed.followEditor(editor);
  }

  async deserializeWebviewPanel(panel: WebviewPanel, state: PanelState | undefined): Promise<void> {
    // A hidden panel is restored only when it is shown, by when there may be a new one.
    this.open?.panel.dispose();
    const { feed } = this.adopt(panel);
    const { place } = state ?? {};
    const showing = window.visibleTextEditors.filter(
      ({ document }) => document.uri.toString() === place?.uri,
    );
    if ([editorAtHand(), ...showing].some((editor) => feed.followEditor(editor)) || !place) return;
    const document = await workspace.openTextDocument(Uri.parse(place.uri)).then(undefined, () => undefined);
    if (this.open?.feed === feed && document) feed.follow({ document, position: place.position });
  }

  private adopt(panel: WebviewPanel): OpenPanel {
    const feed = new GraphFeed(panel, this.server);
    panel.onDidDispose(() => {
      feed.dispose();
      if (this.open?.panel === panel) this.open = undefined;
    });
    const assets = Uri.joinPath(this.extension, "out", "webview");
    const asset = (name: string) => panel.webview.asWebviewUri(Uri.joinPath(assets, name)).toString();
    panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    panel.webview.html = graphPage(panel.webview.cspSource, asset);
    return (this.open = { panel, feed });
  }
}
