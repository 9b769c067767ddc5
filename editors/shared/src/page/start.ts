import type { ToPage } from "../graph/messages";
import { chooseOptions, connectControls } from "./controls";
import { elements } from "./elements";
import { connectKeys } from "./keys";
import { Layout } from "./layout";
import type { PageHost } from "./pageHost";
import { Painter } from "./painter";
import { Viewport } from "./viewport";

/** Returns what to call with each of the presenter's messages. */
export function startPage(host: PageHost): (message: ToPage) => void {
  const viewport = new Viewport();
  const painter = new Painter(new Layout(document.body.dataset.worker ?? ""), viewport, host.post);
  connectControls(host, painter, viewport);
  connectKeys(host.post, painter, viewport);
  return (message) => {
    if (message.type === "status") elements.status.textContent = message.text;
    else if (message.type === "options") chooseOptions(message.options);
    else if (message.type === "stale") painter.markStale();
    else painter.show(message);
  };
}
