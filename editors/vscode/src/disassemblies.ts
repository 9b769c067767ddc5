import { execFile } from "node:child_process";
import { watch, type FSWatcher } from "node:fs";
import { basename, dirname } from "node:path";
import { promisify } from "node:util";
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
import { binaryScheme } from "./recognize";
import type { ServerProgram } from "./serverProgram";

/** The most that the server takes in one document. */
const mostAssemblyBytes = 256 << 20;

function binaryOf(shown: Uri): Uri {
  return shown.with({ scheme: "file" });
}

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
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly subscriptions: Disposable;

  constructor(private readonly program: () => Promise<ServerProgram | undefined>) {
    this.subscriptions = Disposable.from(
      this.changed,
      workspace.registerFileSystemProvider(binaryScheme, this, { isReadonly: true, isCaseSensitive: true }),
      workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        // A change of language also counts as closing.
        if (!isClosed) return;
        this.watchers.get(uri.toString())?.close();
        this.watchers.delete(uri.toString());
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const watcher of this.watchers.values()) watcher.close();
  }

  stat(shown: Uri) {
    return workspace.fs.stat(binaryOf(shown));
  }

  readDirectory() {
    return [];
  }

  async readFile(shown: Uri): Promise<Uint8Array> {
    this.follow(shown);
    return new TextEncoder().encode(await this.disassemble(binaryOf(shown).fsPath));
  }

  /** VS Code asks for this some time after it has read the file, so a change in between would be missed. */
  watch(): Disposable {
    return Disposable.from();
  }

  private async disassemble(path: string): Promise<string> {
    const program = await this.program();
    if (!program) return "; The spvflow program does not start, so this binary cannot be shown.\n";
    try {
      const options = { cwd: program.cwd, maxBuffer: mostAssemblyBytes };
      return (await promisify(execFile)(program.command, ["dis", path], options)).stdout;
    } catch (error) {
      // A compiler may be halfway through writing it, and the next change then mends the view.
      const why = error instanceof Error && "stderr" in error ? String(error.stderr) : String(error);
      return `; ${why.replace(/^spvflow: /, "").replace(/\s+/g, " ")}\n`;
    }
  }

  /** By its folder, since compilers often replace a file and do not write into it. */
  private follow(shown: Uri): void {
    if (this.watchers.has(shown.toString())) return;
    const path = binaryOf(shown).fsPath;
    const announce = () => this.changed.fire([{ type: FileChangeType.Changed, uri: shown }]);
    const watcher = watch(dirname(path), (_event, name) => {
      if (name === basename(path)) announce();
    });
    this.watchers.set(shown.toString(), watcher.on("error", announce));
  }
}
