import { Worker } from "node:worker_threads";
import type { StartWorker } from "@spvflow/shared/wasm/messages";

export function nodeWorkers(script: string): StartWorker {
  return (onMessage, onFailure) => {
    const worker = new Worker(script).on("message", onMessage).on("error", onFailure);
    return { post: (message) => worker.postMessage(message), end: () => void worker.terminate() };
  };
}
