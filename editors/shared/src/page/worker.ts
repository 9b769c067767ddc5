import { instance, type Graph } from "@viz-js/viz";
import { place, type Placement } from "../graph/placement";

export type LayoutResult = { placement: Placement } | { error: string };

const graphviz = instance();

// The first message says that loading is over. If that failed, each layout says why.
function announce(): void {
  postMessage("loaded");
}
graphviz.then(announce, announce);

addEventListener("message", ({ data }: MessageEvent<Graph>) => {
  graphviz
    .then((viz): LayoutResult => ({ placement: place(viz, data) }))
    .catch((error: unknown): LayoutResult => ({ error: String(error) }))
    .then(postMessage, reportError);
});
