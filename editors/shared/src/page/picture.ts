import { allFrames, type DrawnNode, type Frame } from "../graph/drawing";
import { at } from "../graph/lookup";
import type { Highlight, Scene } from "../graph/messages";
import type { Measure } from "../graph/metrics";
import type { Box, Placement } from "../graph/placement";
import type { Position } from "../protocol";
import type { Post } from "./pageHost";
import { arrowShape, frameShape, frameTitleShape, nodeShape } from "./shapes";

/** A scene with its layout, as elements that answer to the mouse. */
export class Picture {
  readonly shapes: SVGGElement[];
  private readonly nodes: SVGGElement[];
  private readonly arrows: (SVGGElement | undefined)[];
  private current: number[] = [];

  constructor(
    readonly scene: Scene,
    readonly placement: Placement,
    measure: Measure,
    private readonly post: Post,
  ) {
    const { drawing } = scene;
    this.nodes = drawing.nodes.map((node, index) => this.makeNode(node, at(placement.nodes, index), measure));
    this.arrows = drawing.arrows.map((arrow, index) => {
      const route = placement.arrows[index];
      const shape = route && arrowShape(arrow, route);
      if (shape && arrow.position) this.leadsTo(shape, arrow.position);
      return shape;
    });
    const frames = allFrames(drawing).flatMap((frame, index) => {
      const box = placement.frames[index];
      return box ? [{ frame, box }] : [];
    });
    this.shapes = [
      ...frames.map(({ frame, box }) => frameShape(frame, box)),
      ...this.arrows.filter((shape) => shape !== undefined),
      ...frames.map(({ frame, box }) => this.makeFrameTitle(frame, box)),
      ...this.nodes,
    ];
  }

  mark(highlight: Highlight): void {
    this.current = highlight.current;
    for (const relation of ["current", "dominating", "dominated"] as const) {
      const marked = new Set(highlight[relation]);
      this.nodes.forEach((shape, node) => shape.classList.toggle(relation, marked.has(node)));
    }
    this.scene.drawing.arrows.forEach(({ from, to }, arrow) => {
      this.arrows[arrow]?.classList.toggle("lit", this.current.includes(from) || this.current.includes(to));
    });
  }

  indexOf(key: string | undefined): number | undefined {
    const index = this.scene.drawing.nodes.findIndex((node) => node.key === key);
    return index < 0 ? undefined : index;
  }

  focusedIndex(): number | undefined {
    const index = this.nodes.findIndex((shape) => shape === document.activeElement);
    return index < 0 ? undefined : index;
  }

  /** The node that keys act on. */
  activeIndex(): number | undefined {
    return this.focusedIndex() ?? this.current[0];
  }

  activeNode(): DrawnNode | undefined {
    return this.scene.drawing.nodes[this.activeIndex() ?? -1];
  }

  activeBox(): Box | undefined {
    return this.placement.nodes[this.activeIndex() ?? -1];
  }

  focus(node: number): void {
    this.nodes[node]?.focus({ preventScroll: true });
  }

  /** Goes to a block's text, where the cursor may be already; or expands a collapsed node. */
  open({ key, states, position }: DrawnNode): void {
    const isCurrent = this.current.includes(this.indexOf(key) ?? -1);
    if (states.includes("collapsed")) this.post({ type: "expand", key });
    else this.post({ type: "go", position: isCurrent ? undefined : position, focus: "text" });
  }

  private makeNode(node: DrawnNode, box: Box, measure: Measure): SVGGElement {
    const { shape, rows } = nodeShape(node, box, measure);
    if (node.states.includes("collapsed"))
      shape.onclick = ({ detail }) => {
        if (detail <= 1) this.open(node);
      };
    else this.leadsTo(shape, node.position);
    node.rows.forEach(({ position }, row) => {
      if (position) this.leadsTo(at(rows, row), position);
    });
    return shape;
  }

  private makeFrameTitle(frame: Frame, box: Box): SVGGElement {
    const shape = frameTitleShape(frame, box);
    const { key } = frame;
    if (key) shape.onclick = () => this.post({ type: "collapse", key });
    return shape;
  }

  private leadsTo(shape: SVGGElement, position: Position): void {
    shape.onclick = (event) => {
      event.stopPropagation();
      if (event.detail <= 1) this.post({ type: "go", position, focus: "graph" });
    };
  }
}
