import type { Box, Point } from "../graph/placement";
import { svg } from "./dom";
import type { Region } from "./picture";

const [widest, tallest] = [120, 180];
/** Most large functions are so tall that, to scale, they would be a line. */
const narrowest = 44;
/** A drawing is large once the panel shows less than this share of it. */
const mostInSight = 0.5;

/** The whole drawing in small, with the part that is in sight. A click or drag goes there. */
export class Minimap {
  readonly element = svg("svg", { class: "minimap", preserveAspectRatio: "none", "aria-hidden": "true" });
  private bounds: Box | undefined;
  private readonly sight = svg("rect", { class: "sight" });

  constructor(centreOn: (point: Point) => void) {
    const minimap = this.element;
    minimap.onpointerdown = minimap.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      minimap.setPointerCapture(event.pointerId);
      centreOn(new DOMPoint(event.clientX, event.clientY).matrixTransform(minimap.getScreenCTM()?.inverse()));
    };
  }

  show(region: Region | undefined): void {
    const minimap = this.element;
    this.bounds = region?.bounds;
    minimap.classList.remove("needed");
    if (!region) return;
    const { width, height } = region.bounds;
    const scale = Math.min(widest / width, tallest / height);
    minimap.setAttribute("viewBox", `0 0 ${width} ${height}`);
    minimap.setAttribute("width", String(Math.max(width * scale, narrowest)));
    minimap.setAttribute("height", String(Math.max(height * scale, narrowest)));
    const specks = [...region.nodes.values()].map(({ box, isFaulty }) =>
      svg("rect", { class: isFaulty ? "faulty" : "", ...box }),
    );
    minimap.replaceChildren(...specks, this.sight);
  }

  showSight(sight: Box): void {
    if (!this.bounds) return;
    for (const side of ["x", "y", "width", "height"] as const)
      this.sight.setAttribute(side, String(sight[side]));
    const share =
      Math.min(sight.width / this.bounds.width, 1) * Math.min(sight.height / this.bounds.height, 1);
    this.element.classList.toggle("needed", share < mostInSight);
  }
}
