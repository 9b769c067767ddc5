import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from "d3-zoom";
import { centreOf, type Box } from "../graph/placement";
import { html, svg } from "./dom";
import { elements } from "./elements";
import { Minimap } from "./minimap";
import type { Region } from "./picture";

const margin = 16;
const largestFit = 1.25;
const smallestReadable = 0.8;

/** Along one axis: the offset nearest to `offset` that leaves no more of the frame empty than it must. */
function filling(offset: number, length: number, frame: number): number {
  if (length <= frame - 2 * margin) return (frame - length) / 2;
  return Math.min(Math.max(offset, frame - margin - length), margin);
}

/** Along one axis: how far to move a span that is out of sight, so that it is centred, or at least starts in sight. */
function shiftToShow(start: number, length: number, frame: number): number {
  const isLong = length > frame - 2 * margin;
  const isInSight = isLong
    ? start < frame / 2 && start + length > frame / 2
    : start >= 0 && start + length <= frame;
  if (isInSight) return 0;
  return (isLong ? margin : (frame - length) / 2) - start;
}

/** Along one axis: the offset that uses empty room at the start to bring the end into the frame. */
function raised(offset: number, length: number, frame: number): number {
  return Math.min(offset, Math.max(frame - margin - length, margin));
}

/** Pans and zooms one region of a picture, and keeps one box of it in sight. */
export class Pane {
  private readonly drawing = svg("g", { class: "drawing" });
  private readonly frame = svg("svg", { class: "surface" }, this.drawing);
  private readonly surface = select(this.frame);
  private readonly zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.002, 4]).clickDistance(4);
  private readonly minimap = new Minimap(({ x, y }) => this.zoom.translateTo(this.surface, x, y));
  readonly element = html("div", "pane", this.frame, this.minimap.element);
  private bounds: Box | undefined;
  private origin = { x: 0, y: 0 };
  private watched: Box | undefined;
  /** How the scale follows the panel's size: all that can be read, all of the drawing, or not at all. */
  private scaling: "readable" | "whole" | "by hand" = "readable";

  constructor() {
    this.zoom.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      if (sourceEvent instanceof WheelEvent) this.scaling = "by hand";
      this.drawing.setAttribute("transform", transform.translate(-this.origin.x, -this.origin.y).toString());
      const [x, y] = transform.invert([0, 0]);
      const { width, height } = this.frame.getBoundingClientRect();
      this.minimap.showSight({ x, y, width: width / transform.k, height: height / transform.k });
    });
    this.zoom(this.surface);
    this.surface.on("dblclick.zoom", null);
    new ResizeObserver(() => {
      this.refit();
      this.watch(this.watched);
    }).observe(this.frame);
  }

  clear(): void {
    this.bounds = this.watched = undefined;
    this.element.hidden = true;
    this.drawing.replaceChildren();
    this.minimap.show(undefined);
  }

  /** `moved` is where one node was and is, if the picture is a new layout of the last one. That node stays put. */
  show(region: Region, moved: { from?: Box; to?: Box } | undefined): void {
    this.element.hidden = false;
    if (region.title) this.element.dataset.title = region.title;
    else delete this.element.dataset.title;
    this.drawing.replaceChildren(...region.shapes);
    this.bounds = region.bounds;
    this.origin = region.origin;
    this.watched = moved?.to;
    this.minimap.show(region);
    if (!moved) {
      this.scaling = "readable";
      this.moveTo(margin, margin, 1);
    } else if (moved.from && moved.to) {
      this.zoom.translateBy(this.surface, moved.from.x - moved.to.x, moved.from.y - moved.to.y);
    }
    this.refit();
  }

  scaleBy(factor: number): void {
    this.scaling = "by hand";
    this.zoom.scaleBy(this.surface, factor);
    this.watch(this.watched);
  }

  panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.frame);
    this.zoom.translateBy(this.surface, -x / k, -y / k);
  }

  fit(): void {
    this.scaling = "whole";
    this.refit();
  }

  /** Brings the box into sight, now and whenever the panel is resized. */
  watch(box: Box | undefined): void {
    this.watched = box;
    const { width, height } = this.frame.getBoundingClientRect();
    if (!box || !this.bounds || width === 0) return;
    const uncovered = height - elements.cards.offsetHeight;
    const { x, y, k } = zoomTransform(this.frame);
    const across = shiftToShow(x + k * box.x, k * box.width, width);
    const down = shiftToShow(y + k * box.y, k * box.height, uncovered);
    this.moveTo(
      across === 0 ? x : filling(x + across, k * this.bounds.width, width),
      down === 0
        ? raised(y, k * this.bounds.height, uncovered)
        : filling(y + down, k * this.bounds.height, uncovered),
      k,
    );
  }

  private refit(): void {
    const { width, height } = this.frame.getBoundingClientRect();
    const { bounds } = this;
    if (!bounds || width <= 2 * margin || height <= 2 * margin) return;
    const { x, y, k } = zoomTransform(this.frame);
    const whole = Math.min(
      (width - 2 * margin) / bounds.width,
      (height - 2 * margin) / bounds.height,
      largestFit,
    );
    const scale = { readable: Math.max(whole, smallestReadable), whole, "by hand": k }[this.scaling];
    const pivot = this.watched ? centreOf(this.watched) : { x: 0, y: 0 };
    this.moveTo(
      filling(x + (k - scale) * pivot.x, scale * bounds.width, width),
      filling(y + (k - scale) * pivot.y, scale * bounds.height, height),
      scale,
    );
  }

  private moveTo(x: number, y: number, scale: number): void {
    this.zoom.transform(this.surface, zoomIdentity.translate(x, y).scale(scale));
  }
}
