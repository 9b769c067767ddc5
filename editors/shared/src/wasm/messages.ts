// What the WebAssembly server's worker and its owner say to each other. The worker reads nothing by itself.

export type ToWorker =
  /** Comes first. */
  | { type: "load"; wasm: Uint8Array }
  | { type: "lsp"; json: string }
  /** Copies a file to where the server sees it. Without contents, removes one that was copied. */
  | { type: "file"; path: string; contents?: Uint8Array }
  | { type: "disassemble"; binary: Uint8Array };

export type FromWorker =
  | { type: "lsp"; json: string }
  | { type: "log"; line: string }
  | { type: "disassembly"; text: string }
  /** The worker is then of no more use. */
  | { type: "failure"; why: string };

export interface ServerWorker {
  post(message: ToWorker): void;
  end(): void;
}

export type StartWorker = (
  onMessage: (message: FromWorker) => void,
  onFailure: (error: Error) => void,
) => ServerWorker;
