import type { Transport } from "@codemirror/lsp-client";
import { WasmServer } from "@spvflow/shared/wasm/wasmServer";
import { browserWorkers } from "@spvflow/shared/browser/startWorker";

export async function loadServer(): Promise<WasmServer> {
  const response = await fetch("spvflow.wasm");
  if (!response.ok) throw new Error(`spvflow.wasm does not load: ${response.status} ${response.statusText}`);
  return new WasmServer(new Uint8Array(await response.arrayBuffer()), browserWorkers("server.js"));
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
