// The graph page's start in the playground's frame.
import { defaultOptions, type ToPage } from "@spvflow/shared/graph/messages";
import { startPage } from "@spvflow/shared/page/start";

const show = startPage({
  post: (message) => parent.postMessage(message),
  options: defaultOptions,
  keepOptions: () => undefined,
});

addEventListener("message", ({ source, origin, data }: MessageEvent<ToPage>) => {
  if (source === parent && origin === location.origin) show(data);
});

// A file that is dropped here would otherwise replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  parent.dispatchEvent(new DragEvent("drop", { dataTransfer: event.dataTransfer }));
});
