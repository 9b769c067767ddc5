import { orient } from "./diagram";
import type { Arrow, Drawing, DrawnNode, Frame } from "./drawing";
import { escapeDot } from "./escape";
import { textOf } from "./rows";

const arrowStyles: Record<string, string> = {
  merge: "color=cyan4",
  break: "color=darkorange2",
  continue: "color=green4",
  "back-edge": "color=blue3",
  fallthrough: "color=purple style=dashed",
  "declared-merge": "style=dotted arrowhead=empty",
  "declared-continue": "color=green4 style=dotted arrowhead=empty",
};

function nodeLine({ title, mark, rows, states }: DrawnNode, index: number, shading: Shading): string {
  const lines = [mark ? `${title}  [${mark}]` : title, ...rows.map(textOf)];
  const attributes = [
    `label="${lines.map((line) => `${escapeDot(line)}\\l`).join("")}"`,
    states.includes("dead") && 'style="filled,dashed" fontcolor=gray40',
    states.includes("collapsed") && "shape=box3d",
    states.includes("divergent") && shading === "divergence" && "fillcolor=thistle1",
    states.includes("error") && "color=red penwidth=2",
  ];
  return `n${index} [${attributes.filter(Boolean).join(" ")}];`;
}

function arrowLine(arrow: Arrow): string {
  const { tail, head, dir, weight } = orient(arrow);
  const attributes = [
    `label="${escapeDot(arrow.label)}" dir=${dir} weight=${weight}`,
    arrowStyles[arrow.kind],
    arrow.state === "error" && "color=red fontcolor=red penwidth=2",
  ];
  return `n${tail} -> n${head} [${attributes.filter(Boolean).join(" ")}];`;
}

function frameLines(frames: Frame[], prefix: string): string[] {
  return frames.flatMap((frame, index) => [
    `subgraph ${prefix}_${index} {`,
    `  label="${escapeDot(frame.title)}"; labeljust=l; style=rounded; color=gray60;`,
    ...frame.nodes.map((node) => `  n${node};`),
    ...frameLines(frame.frames, `${prefix}_${index}`).map((line) => `  ${line}`),
    "}",
  ]);
}

export type Shading = "divergence" | "none";

/** The drawing as a file for Graphviz, in colours for white paper. */
export function dotOf(caption: string, drawing: Drawing, shading: Shading): string {
  const lines = [
    `graph [label="${escapeDot(caption)}" labelloc=t fontname=Courier newrank=true];`,
    "node [shape=box style=filled fillcolor=white fontname=Courier fontsize=11];",
    "edge [fontname=Courier fontsize=10];",
    ...drawing.nodes.map((node, index) => nodeLine(node, index, shading)),
    ...frameLines(drawing.frames, "cluster"),
    ...drawing.arrows.map(arrowLine),
  ];
  return `digraph {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}
