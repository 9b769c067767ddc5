import { allFrames, type DrawnNode, type Frame } from "../graph/drawing";
import { at } from "../graph/lookup";
import type { Highlight, Scene } from "../graph/messages";
import type { Measure } from "../graph/metrics";
import type { Box, Placement, Point } from "../graph/placement";
import type { Position } from "../protocol";
import type { Post } from "./pageHost";
import { arrowShape, frameShape, frameTitleShape, nodeShape } from "./shapes";

/** What one pane shows: all of a picture, or one of its two trees. */
export interface Region {
  title?: string;
  shapes: SVGGElement[];
  /** Its corner in the picture. The boxes below are measured from there. */
  origin: Point;
  bounds: Box;
  /** By their index in the drawing. */
  nodes: Map<number, { box: Box; isFaulty: boolean }>;
}

/** A scene with its layout, as elements that answer to the mouse. */
export class Picture {
  readonly regions: Region[];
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
    const trees = frames.filter(({ frame }) => frame.kind === "tree");
    this.regions =
      trees.length > 0
        ? trees.map((tree) => ({
            ...this.makeRegion(tree.box, tree.frame.nodes, [tree]),
            title: tree.frame.title,
          }))
        : [this.makeRegion(placement.bounds, [...drawing.nodes.keys()], frames)];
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

  /** The active node if that is in the region, or else the selected one there. */
  activeIndexIn(region: Region | undefined): number | undefined {
    return [this.focusedIndex() ?? -1, ...this.current].find((node) => region?.nodes.has(node));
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

  private makeRegion(
    { x, y, width, height }: Box,
    members: number[],
    frames: { frame: Frame; box: Box }[],
  ): Region {
    const { drawing } = this.scene;
    const nodes: Region["nodes"] = new Map();
    for (const node of members) {
      const box = at(this.placement.nodes, node);
      const isFaulty = at(drawing.nodes, node).states.includes("error");
      nodes.set(node, { box: { ...box, x: box.x - x, y: box.y - y }, isFaulty });
    }
    const shapes = [
      ...frames.map(({ frame, box }) => frameShape(frame, box)),
      ...drawing.arrows.flatMap(({ from }, arrow) => (nodes.has(from) ? (this.arrows[arrow] ?? []) : [])),
      ...frames.map(({ frame, box }) => this.makeFrameTitle(frame, box)),
      ...members.map((node) => at(this.nodes, node)),
    ];
    return { shapes, origin: { x, y }, bounds: { x: 0, y: 0, width, height }, nodes };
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
