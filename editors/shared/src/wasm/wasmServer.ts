import type { ServerWorker, StartWorker } from "./messages";

export interface Listener {
  onMessage(json: string): void;
  onLog(line: string): void;
  onFailure(error: Error): void;
}

/** The owner's side of the worker, for the extension and the playground alike. */
export class WasmServer {
  constructor(
    private readonly wasm: Uint8Array,
    private readonly startWorker: StartWorker,
  ) {}

  connect(listener: Listener): ServerWorker {
    return this.start(listener, () => undefined);
  }

  /** In a worker of its own, which takes its memory with it. */
  async disassemble(binary: Uint8Array): Promise<string> {
    let worker: ServerWorker | undefined;
    try {
      return await new Promise<string>((resolve, onFailure) => {
        worker = this.start({ onMessage: () => undefined, onLog: () => undefined, onFailure }, resolve);
        worker.post({ type: "disassemble", binary });
      });
    } finally {
      worker?.end();
    }
  }

  private start(listener: Listener, onDisassembly: (text: string) => void): ServerWorker {
    const worker = this.startWorker(
      (message) => {
        if (message.type === "lsp") listener.onMessage(message.json);
        else if (message.type === "log") listener.onLog(message.line);
        else if (message.type === "disassembly") onDisassembly(message.text);
        else listener.onFailure(new Error(message.why));
      },
      (error) => listener.onFailure(error),
    );
    worker.post({ type: "load", wasm: this.wasm });
    return worker;
  }
}
