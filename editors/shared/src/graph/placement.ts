import type { Graph, Viz } from "@viz-js/viz";
import { pointsPerInch } from "./diagram";
import { at } from "./lookup";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Route {
  /** A start, and three points for each cubic curve. The arrowhead goes from the last to `tip`. */
  points: Point[];
  tip: Point;
  label?: Point;
}

/** Where Graphviz has put a drawing's parts. Frames are in the order of `allFrames`. */
export interface Placement {
  bounds: Box;
  nodes: Box[];
  frames: (Box | undefined)[];
  arrows: (Route | undefined)[];
}

/** Graphviz's format `json0`. */
interface GraphvizOutput {
  bb: string;
  objects?: { name: string; bb?: string; pos?: string; width?: string; height?: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function union(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function place(viz: Viz, diagram: Graph): Placement {
  const {
    bb,
    objects = [],
    edges = [],
  } = JSON.parse(viz.renderString(diagram, { format: "json0" })) as GraphvizOutput;
  // Graphviz's y grows upwards.
  const top = Number(bb.split(",")[3]);
  const point = (text: string): Point => {
    const numbers = text.split(",").slice(-2).map(Number);
    return { x: at(numbers, 0), y: top - at(numbers, 1) };
  };
  const box = (text: string): Box => {
    const [left = 0, low = 0, right = 0, high = 0] = text.split(",").map(Number);
    return { x: left, y: top - high, width: right - left, height: high - low };
  };
  const numberIn = (name: string) => Number(name.replace(/^\D+/, ""));

  const placement: Placement = { bounds: box(bb), nodes: [], frames: [], arrows: [] };
  for (const object of objects) {
    if (object.pos) {
      const { x, y } = point(object.pos);
      const [width, height] = [Number(object.width) * pointsPerInch, Number(object.height) * pointsPerInch];
      placement.nodes[numberIn(object.name)] = { x: x - width / 2, y: y - height / 2, width, height };
    } else if (object.bb) {
      placement.frames[numberIn(object.name)] = box(object.bb);
    }
  }
  for (const { id, pos, lp } of edges) {
    if (!pos) continue;
    // The tip comes first, marked as the start or the end.
    const [tip = "", ...curve] = pos.split(" ");
    const points = curve.map(point);
    if (tip.startsWith("s")) points.reverse();
    placement.arrows[numberIn(id)] = { points, tip: point(tip), label: lp ? point(lp) : undefined };
  }
  return placement;
}
