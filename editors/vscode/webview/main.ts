import type { FromWebview, ToWebview } from "../src/graph/messages";
import { elements } from "./elements";
import { Layout } from "./layout";
import { Painter } from "./painter";
import { Viewport } from "./viewport";

const zoomStep = 1.3;

const host = acquireVsCodeApi();
const viewport = new Viewport(elements.canvas, elements.drawing);
const painter = new Painter(new Layout(document.body.dataset.worker ?? ""), viewport, (range) => {
  post({ type: "reveal", range });
});

function post(message: FromWebview): void {
  host.postMessage(message);
}

function postMode(): void {
  post({ type: "mode", mode: elements.dominators.checked ? "dominators" : "flow" });
}

addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  painter.show(data);
});
elements.dominators.onchange = postMode;
elements.zoomIn.onclick = () => {
  viewport.scaleBy(zoomStep);
};
elements.zoomOut.onclick = () => {
  viewport.scaleBy(1 / zoomStep);
};
elements.fit.onclick = () => {
  viewport.fit();
};
postMode();
