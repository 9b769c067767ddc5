import type { ToWorker } from "../wasm/messages";
import { serve } from "../wasm/serve";

// A browser makes a timer wait 4 ms, but not a message.
const { port1, port2 } = new MessageChannel();
const receive = serve(
  (message) => postMessage(message),
  (work) => {
    port1.onmessage = work;
    port2.postMessage(null);
  },
);
addEventListener("message", ({ data }: MessageEvent<ToWorker>) => receive(data));
