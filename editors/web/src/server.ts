import type { Transport } from "@codemirror/lsp-client";
import { download } from "@spvflow/shared/download";
import { WasmServer } from "@spvflow/shared/wasm/wasmServer";
import { browserWorkers } from "@spvflow/shared/browser/startWorker";

export async function loadServer(): Promise<WasmServer> {
  const wasm = await download("spvflow.wasm", "spvflow");
  return new WasmServer(new Uint8Array(await wasm.arrayBuffer()), browserWorkers("server.js"));
}

export function connect(server: WasmServer, onFailure: (error: Error) => void): Transport {
  const handlers = new Set<(json: string) => void>();
  const worker = server.connect({
    onMessage: (json) => handlers.forEach((handler) => handler(json)),
    onLog: (line) => console.info(line),
    onFailure,
  });
  return {
    send: (json) => worker.post({ type: "lsp", json }),
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
  };
}
