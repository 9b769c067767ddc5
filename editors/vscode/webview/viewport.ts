import { select, type Selection } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";

const margin = 16;
const largestFit = 1.5;
const smallestReadable = 0.9;

/** Pans and zooms `drawing` inside `canvas`. */
export class Viewport {
  private readonly surface: Selection<SVGSVGElement, unknown, null, undefined>;
  private readonly zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.01, 4]).clickDistance(4);

  constructor(
    private readonly canvas: SVGSVGElement,
    private readonly drawing: SVGGElement,
  ) {
    this.zoom.on("zoom", ({ transform }: { transform: typeof zoomIdentity }) => {
      drawing.setAttribute("transform", transform.toString());
    });
    this.surface = select(canvas);
    this.zoom(this.surface);
    this.surface.on("dblclick.zoom", null);
  }

  scaleBy(factor: number): void {
    this.zoom.scaleBy(this.surface, factor);
  }

  fit(smallest = 0): void {
    const { width, height } = this.canvas.getBoundingClientRect();
    const box = this.drawing.getBBox();
    if (box.width === 0 || width <= 2 * margin || height <= 2 * margin) return;
    const whole = Math.min((width - 2 * margin) / box.width, (height - 2 * margin) / box.height, largestFit);
    const scale = Math.max(whole, smallest);
    const left = (width - box.width * scale) / 2;
    const top = Math.max((height - box.height * scale) / 2, margin);
    this.zoom.transform(
      this.surface,
      zoomIdentity.translate(left, top).scale(scale).translate(-box.x, -box.y),
    );
  }

  /** Shows the top of a drawing whose text would be too small if all of it were shown. */
  fitReadably(): void {
    this.fit(smallestReadable);
  }

  /** Centres `element` along each axis on which it is out of sight. */
  reveal(element: Element): void {
    const frame = this.canvas.getBoundingClientRect();
    const box = element.getBoundingClientRect();
    const shift = (low: "left" | "top", high: "right" | "bottom") =>
      box[low] >= frame[low] && box[high] <= frame[high]
        ? 0
        : (frame[low] + frame[high] - box[low] - box[high]) / 2;
    const { k } = zoomTransform(this.canvas);
    this.zoom.translateBy(this.surface, shift("left", "right") / k, shift("top", "bottom") / k);
  }
}
