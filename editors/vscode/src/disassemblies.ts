import {
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  workspace,
  type FileChangeEvent,
  type FileSystemProvider,
  type Uri,
} from "vscode";
import { reasonOf } from "@spvflow/shared/reason";
import { binaryScheme } from "./recognize";
import { fileBehind } from "./schemes";
import type { ServerProgram, System } from "./system";

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}

/** Binaries as read-only assembly. They are a file system, since VS Code restores only such editors after a reload. */
export class Disassemblies implements FileSystemProvider, Disposable {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
  private readonly watchers = new Map<string, Disposable>();
  private readonly subscriptions: Disposable;

  constructor(
    private readonly program: () => Promise<ServerProgram>,
    private readonly system: System,
  ) {
    this.subscriptions = Disposable.from(
      this.changed,
      workspace.registerFileSystemProvider(binaryScheme, this, { isReadonly: true, isCaseSensitive: true }),
      workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        // A change of language also counts as closing.
        if (!isClosed) return;
        this.watchers.get(uri.toString())?.dispose();
        this.watchers.delete(uri.toString());
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const watcher of this.watchers.values()) watcher.dispose();
  }

  stat(shown: Uri) {
    return workspace.fs.stat(fileBehind(shown));
  }

  readDirectory() {
    return [];
  }

  async readFile(shown: Uri): Promise<Uint8Array> {
    this.follow(shown);
    return new TextEncoder().encode(await this.disassemble(await workspace.fs.readFile(fileBehind(shown))));
  }

  /** VS Code asks for this some time after it has read the file, so a change in between would be missed. */
  watch(): Disposable {
    return Disposable.from();
  }

  private async disassemble(binary: Uint8Array): Promise<string> {
    const program = await this.program().catch(() => undefined);
    if (!program) return "; The spvflow program does not start, so this binary cannot be shown.\n";
    // A compiler may be halfway through writing it, and the next change then mends the view.
    return program
      .disassemble(binary)
      .catch((error: unknown) => `; ${reasonOf(error).trim().replace(/\s+/g, " ")}\n`);
  }

  private follow(shown: Uri): void {
    if (this.watchers.has(shown.toString())) return;
    const announce = () => this.changed.fire([{ type: FileChangeType.Changed, uri: shown }]);
    this.watchers.set(shown.toString(), this.system.watch(fileBehind(shown), announce));
  }
}
