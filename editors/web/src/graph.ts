// The graph page's start in the playground's frame.
import type { ToPage } from "@spvflow/shared/graph/messages";
import { startPage } from "@spvflow/shared/page/start";

let show: ((message: ToPage) => void) | undefined;

// It starts with the options that the playground sends once the frame has loaded.
addEventListener("message", ({ source, origin, data }: MessageEvent<ToPage>) => {
  if (source !== parent || origin !== location.origin) return;
  if (show) show(data);
  else if (data.type === "options") {
    show = startPage({
      post: (message) => parent.postMessage(message),
      options: data.options,
      keepOptions: () => undefined,
    });
  }
});

// A file that is dropped here would otherwise replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  parent.dispatchEvent(new DragEvent("drop", { dataTransfer: event.dataTransfer }));
});
