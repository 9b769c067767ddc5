import type { Graph } from "@viz-js/viz";
import { allFrames, type Arrow, type Drawing, type Frame } from "./drawing";
import { sizeOf, smallFont, type Measure } from "./metrics";

export const pointsPerInch = 72;
/** The width of a character of Courier, at a size of 1. */
const courierAdvance = 0.6;

type Subgraph = NonNullable<Graph["subgraphs"]>[number];

interface GraphvizEdge {
  tail: number;
  head: number;
  dir: "forward" | "back";
  weight: number;
}

/** Laid out forwards, a back edge keeps its loop's header on top. */
export function orient({ from, to, kind }: Arrow): GraphvizEdge {
  if (kind === "back-edge") return { tail: to, head: from, dir: "back", weight: 1 };
  return {
    tail: from,
    head: to,
    dir: "forward",
    weight: kind.startsWith("declared") || kind === "illegal" ? 1 : 4,
  };
}

/** A continue construct has most of its edges at the top. */
export function hasTitleBelow({ kind }: Frame): boolean {
  return kind === "continue";
}

export function titleOf({ title, key }: Frame): string {
  return key ? `− ${title}` : title;
}

/** Graphviz's input. It is told sizes and no text, so an edit that keeps the sizes needs no new layout. */
export function diagram(drawing: Drawing, measure: Measure): Graph {
  const font = { fontname: "Courier", fontsize: smallFont };
  const roomFor = (text: string) => "x".repeat(Math.ceil(measure(text) / courierAdvance));
  const frames = allFrames(drawing);
  const cluster = (frame: Frame): Subgraph => ({
    name: `cluster${frames.indexOf(frame)}`,
    graphAttributes: {
      ...font,
      label: roomFor(titleOf(frame)),
      labelloc: hasTitleBelow(frame) ? "b" : "t",
      margin: 10,
    },
    nodes: frame.nodes.map((node) => ({ name: `node${node}` })),
    subgraphs: frame.frames.map(cluster),
  });
  return {
    graphAttributes: { nodesep: 0.25, ranksep: 0.3, newrank: true },
    nodeAttributes: { shape: "box", fixedsize: true, label: "" },
    edgeAttributes: { ...font, arrowsize: 0.7 },
    nodes: drawing.nodes.map((node, index) => {
      const { width, height } = sizeOf(node, measure);
      return {
        name: `node${index}`,
        attributes: { width: width / pointsPerInch, height: height / pointsPerInch },
      };
    }),
    edges: drawing.arrows.map((arrow, index) => {
      const { tail, head, dir, weight } = orient(arrow);
      const label = arrow.label && roomFor(`${arrow.label} `);
      return {
        tail: `node${tail}`,
        head: `node${head}`,
        attributes: { id: `arrow${index}`, dir, weight, label },
      };
    }),
    subgraphs: drawing.frames.map(cluster),
  };
}
