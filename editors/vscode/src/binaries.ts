import { execFile } from "node:child_process";
import { watch } from "node:fs";
import { basename, dirname } from "node:path";
import { promisify } from "node:util";
import {
  commands,
  Disposable,
  EventEmitter,
  Uri,
  window,
  workspace,
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  type TextDocumentContentProvider,
  type WebviewPanel,
} from "vscode";
import { binaryScheme, isBinary } from "./recognize";
import type { ServerProgram } from "./serverProgram";

/** The most that the server takes in one document. */
const mostAssemblyBytes = 256 << 20;

/**
 * Shows a binary as read-only assembly. Only a custom editor can claim a file by its name, but only a text editor has
 * the language's features, so the one hands over to the other.
 */
export class Binaries implements CustomReadonlyEditorProvider, TextDocumentContentProvider, Disposable {
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;
  private readonly watchers = new Map<string, Disposable>();
  private readonly subscriptions: Disposable;

  constructor(private readonly program: () => Promise<ServerProgram | undefined>) {
    this.subscriptions = Disposable.from(
      this.changed,
      window.registerCustomEditorProvider("spvflow.binary", this),
      workspace.registerTextDocumentContentProvider(binaryScheme, this),
      workspace.onDidCloseTextDocument(({ uri }) => {
        // A change of language also counts as closing.
        if (workspace.textDocuments.some((open) => open.uri.toString() === uri.toString() && !open.isClosed))
          return;
        this.watchers.get(uri.toString())?.dispose();
        this.watchers.delete(uri.toString());
      }),
    );
  }

  dispose(): void {
    Disposable.from(this.subscriptions, ...this.watchers.values()).dispose();
  }

  openCustomDocument(uri: Uri): CustomDocument {
    return { uri, dispose: () => undefined };
  }

  async resolveCustomEditor({ uri }: CustomDocument, panel: WebviewPanel): Promise<void> {
    const bytes = await workspace.fs.readFile(uri);
    // Text that was saved under a binary's name opens as text.
    const shown = isBinary(bytes) ? uri.with({ scheme: binaryScheme }) : uri;
    // VS Code has to finish opening this editor before it may close.
    setTimeout(() => void handOver(panel, shown));
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const file = uri.with({ scheme: "file" });
    this.watch(uri, file);
    const program = await this.program();
    if (!program) return "; The spvflow program does not start, so this binary cannot be shown.\n";
    try {
      const options = { cwd: program.cwd, maxBuffer: mostAssemblyBytes };
      return (await promisify(execFile)(program.command, ["dis", file.fsPath], options)).stdout;
    } catch (error) {
      // A compiler may be halfway through writing it, and the next change then mends the view.
      const why = error instanceof Error && "stderr" in error ? String(error.stderr) : String(error);
      return `; ${why.replace(/^spvflow: /, "").replace(/\s+/g, " ")}\n`;
    }
  }

  /**
   * By its folder, since compilers often replace a file and do not write into it. Node's watcher is live on return;
   * VS Code's starts some time later, and misses a change in between.
   */
  private watch(shown: Uri, file: Uri): void {
    if (this.watchers.has(shown.toString())) return;
    const watcher = watch(dirname(file.fsPath), (_event, name) => {
      if (name === basename(file.fsPath)) this.changed.fire(shown);
    });
    watcher.on("error", () => this.changed.fire(shown));
    const stop = new Disposable(() => watcher.close());
    this.watchers.set(shown.toString(), stop);
  }
}

async function handOver(panel: WebviewPanel, shown: Uri): Promise<void> {
  const options = { viewColumn: panel.viewColumn, preview: false };
  await commands.executeCommand("vscode.openWith", shown, "default", options);
  panel.dispose();
}
