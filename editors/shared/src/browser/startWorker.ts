import type { FromWorker, StartWorker } from "../wasm/messages";

export function browserWorkers(script: string): StartWorker {
  return (onMessage, onFailure) => {
    const worker = new Worker(script);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => onMessage(data);
    worker.onerror = ({ message }) => onFailure(new Error(message || "its script could not be downloaded"));
    return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
  };
}
