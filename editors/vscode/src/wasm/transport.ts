import { Uri, workspace, type LogOutputChannel } from "vscode";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  Disposable,
  type DataCallback,
  type Message,
  type NotificationMessage,
} from "vscode-languageclient";
import { fileBehind } from "../schemes";
import type { RunningServer } from "../client";
import type { ServerWorker } from "@spvflow/shared/wasm/messages";
import { Mirror } from "./mirror";
import type { WasmServer } from "@spvflow/shared/wasm/wasmServer";

class Reader extends AbstractMessageReader {
  callback: DataCallback | undefined;

  listen(callback: DataCallback): Disposable {
    this.callback = callback;
    return Disposable.create(() => (this.callback = undefined));
  }

  /** The client then starts another server, as it does when a process dies. */
  close(): void {
    this.fireClose();
  }
}

/** Holds each message back until the configuration files that it may need are in the worker. */
class Writer extends AbstractMessageWriter {
  private readonly mirror = new Mirror((message) => this.worker.post(message));
  private readonly open = new Set<string>();
  private written = Promise.resolve();

  constructor(private readonly worker: ServerWorker) {
    super();
  }

  write(message: Message): Promise<void> {
    const json = JSON.stringify(message);
    const stale = this.documentsToMirror(message as NotificationMessage);
    return (this.written = this.written.then(async () => {
      await Promise.all(stale.map((uri) => this.mirrorFor(fileBehind(Uri.parse(uri)))));
      this.worker.post({ type: "lsp", json });
    }));
  }

  end(): void {
    this.worker.end();
  }

  private documentsToMirror({ method, params }: NotificationMessage): string[] {
    const uri = (params as { textDocument?: { uri: string } } | undefined)?.textDocument?.uri ?? "";
    if (method === "textDocument/didOpen") this.open.add(uri);
    if (method === "textDocument/didClose") this.open.delete(uri);
    if (method === "workspace/didChangeWatchedFiles") return [...this.open];
    return method === "textDocument/didOpen" || method === "textDocument/didSave" ? [uri] : [];
  }

  private async mirrorFor(document: Uri): Promise<void> {
    if (document.scheme === "untitled") return;
    await this.mirror.update(document.path, async (path) =>
      workspace.fs
        .readFile(Uri.joinPath(document.with({ path: "/" }), path))
        .then(undefined, () => undefined),
    );
  }
}

export function launchInWorker(server: WasmServer, log: LogOutputChannel): RunningServer {
  const reader = new Reader();
  const kill = () => {
    worker.end();
    reader.close();
  };
  const worker = server.connect({
    onMessage: (json) => reader.callback?.(JSON.parse(json) as Message),
    onLog: (line) => log.info(line),
    onFailure: (error) => {
      log.error(error);
      kill();
    },
  });
  return { reader, writer: new Writer(worker), kill };
}
