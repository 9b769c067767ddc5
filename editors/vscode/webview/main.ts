import type { Mode } from "../src/graph/diagram";
import type { FromWebview, ToWebview } from "../src/graph/messages";
import { elements } from "./elements";
import { Layout } from "./layout";
import { Painter, type Scene } from "./painter";
import { Viewport } from "./viewport";

const zoomStep = 1.3;

const host = acquireVsCodeApi();
const viewport = new Viewport(elements.canvas, elements.drawing);
const painter = new Painter(new Layout(document.body.dataset.worker ?? ""), viewport, (block) => {
  post({ type: "reveal", range: block.selectionRange });
});
let scene: Scene | undefined;

function post(message: FromWebview): void {
  host.postMessage(message);
}

function mode(): Mode {
  return elements.dominators.checked ? "dominators" : "flow";
}

function show(next: Scene): void {
  scene = next;
  painter.show(next);
}

addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  switch (data.type) {
    case "graph":
      show({ uri: data.uri, graph: data.graph, cursor: data.cursor, mode: mode() });
      break;
    case "cursor":
      if (scene) show({ ...scene, cursor: data.cursor });
      break;
    case "notice":
      scene = undefined;
      painter.show(data.text);
      break;
  }
});
elements.dominators.onchange = () => {
  if (scene) show({ ...scene, mode: mode() });
};
elements.zoomIn.onclick = () => {
  viewport.scaleBy(zoomStep);
};
elements.zoomOut.onclick = () => {
  viewport.scaleBy(1 / zoomStep);
};
elements.fit.onclick = () => {
  viewport.fit();
};
post({ type: "ready" });
