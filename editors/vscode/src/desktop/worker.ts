import { parentPort } from "node:worker_threads";
import { serve } from "@spvflow/shared/wasm/serve";

parentPort?.on(
  "message",
  serve((message) => parentPort?.postMessage(message), setImmediate),
);
