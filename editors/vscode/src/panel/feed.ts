import {
  Disposable,
  languages,
  Uri,
  window,
  workspace,
  type TextDocument,
  type TextEditor,
  type WebviewPanel,
} from "vscode";
import type { WorkspaceEdit } from "vscode-languageserver-types";
import { cursorOf, editorAtHand, moveCursor, showDocument } from "../editor";
import type { Focus, GraphHost, Requests } from "@spvflow/shared/graph/host";
import { compare } from "@spvflow/shared/graph/lookup";
import { GraphPresenter } from "@spvflow/shared/graph/presenter";
import type { Position } from "@spvflow/shared/protocol";
import { binaryScheme } from "../recognize";
import { fileBehind, nameOf } from "../schemes";
import type { Server } from "../server";
import { coloursOfTheme } from "./theme";
import type { FromWebview, ToWebview } from "./messages";

export const panelTitle = "Control Flow";

/** The graph's host in VS Code. It follows the cursor of the SPIR-V editor that was active last. */
export class GraphFeed implements GraphHost, Disposable {
  private readonly presenter = new GraphPresenter(this);
  private followed: { document: TextDocument; position: Position } | undefined;
  /** None while the document is out of sight since a reload. */
  private editor: TextEditor | undefined;
  /** Where the graph has put the cursor, and VS Code has not yet said so. Oldest first. */
  private unechoed: Position[] = [];
  private readonly subscriptions: Disposable;

  constructor(
    private readonly panel: WebviewPanel,
    private readonly server: Server,
  ) {
    const isFollowed = (uri: Uri) => uri.toString() === this.followed?.document.uri.toString();
    this.subscriptions = Disposable.from(
      this.presenter,
      server.onDidChangeState(() => {
        if (!this.followed) this.followEditor(editorAtHand());
        this.presenter.refresh();
      }),
      server.onDidServe(({ document }) => {
        const candidates = [editorAtHand(), ...(isFollowed(document.uri) ? window.visibleTextEditors : [])];
        this.followEditor(candidates.find((editor) => editor?.document === document));
      }),
      panel.onDidChangeViewState(() => this.presenter.update()),
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      window.onDidChangeActiveTextEditor(() => this.followEditor(editorAtHand())),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === this.editor && !this.isLateEcho(cursorOf(textEditor)))
          this.followEditor(textEditor);
      }),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (isFollowed(document.uri) && contentChanges.length > 0) this.presenter.textChanged();
      }),
      workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        // A change of language also counts as closing.
        if (isFollowed(uri) && isClosed) this.follow(undefined);
      }),
      languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some(isFollowed)) this.presenter.refresh();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** False if the editor has nothing to draw. */
  followEditor(editor: TextEditor | undefined): boolean {
    if (!editor || !this.server.serves(editor.document)) return false;
    this.editor = editor;
    this.follow({ document: editor.document, position: cursorOf(editor) });
    return true;
  }

  follow(place: GraphFeed["followed"]): void {
    this.followed = place;
    const fileName = place ? nameOf(place.document.uri) : "";
    this.panel.title = place ? `${panelTitle}: ${fileName}` : panelTitle;
    this.presenter.follow(
      place && { uri: place.document.uri.toString(), fileName, position: place.position },
    );
    this.sendPlace();
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    return (await this.server.clientFor(this.followed?.document)).sendRequest(method, params);
  }

  post(message: ToWebview): void {
    void this.panel.webview.postMessage(message);
  }

  isVisible(): boolean {
    return this.panel.visible;
  }

  isEditable(): boolean {
    return this.followed?.document.uri.scheme !== binaryScheme;
  }

  async moveCursor(position: Position, focus: Focus): Promise<void> {
    if (!this.followed) return;
    const { document } = this.followed;
    if (compare(position, this.followed.position) !== 0) this.unechoed.push(position);
    this.followed.position = position;
    this.sendPlace();
    const inSight = window.visibleTextEditors.find((one) => one === this.editor && one.document === document);
    if (inSight) moveCursor(inSight, position);
    if (inSight && focus === "graph") return;
    const columns = { avoided: this.panel.viewColumn, preferred: inSight?.viewColumn };
    this.editor = await showDocument(document, { ...columns, preserveFocus: focus === "graph" });
    if (this.editor && this.editor !== inSight) moveCursor(this.editor, position);
  }

  async applyEdit(edit: WorkspaceEdit): Promise<void> {
    const client = await this.server.clientFor(this.followed?.document);
    if (!(await workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit)))) {
      throw new Error("The fix could not be applied.");
    }
  }

  async save(suggestedName: string, text: string): Promise<void> {
    const source = this.followed?.document;
    const folder =
      source && !source.isUntitled
        ? Uri.joinPath(fileBehind(source.uri), "..")
        : workspace.workspaceFolders?.[0]?.uri;
    const file = await window.showSaveDialog({ defaultUri: folder && Uri.joinPath(folder, suggestedName) });
    if (!file) return;
    await workspace.fs.writeFile(file, new TextEncoder().encode(text));
    window.setStatusBarMessage(`Saved ${nameOf(file)}`, 5000);
  }

  private async receive(message: FromWebview): Promise<void> {
    if (message.type === "theme") {
      this.post({ type: "colours", colours: await coloursOfTheme(message.id) });
      return;
    }
    if (message.type === "options") this.sendPlace();
    await this.presenter.receive(message);
  }

  /** The echo of the graph's own move may come after its next one, and must not undo that. */
  private isLateEcho(cursor: Position): boolean {
    const index = this.unechoed.findIndex((position) => compare(position, cursor) === 0);
    this.unechoed = index < 0 ? [] : this.unechoed.slice(index + 1);
    return this.unechoed.length > 0;
  }

  private sendPlace(): void {
    if (!this.followed) return;
    const { document, position } = this.followed;
    this.post({ type: "place", place: { uri: document.uri.toString(), position } });
  }
}
