// The SVG of a drawing's parts. It carries classes and no colours, which the style sheet takes from the theme.
import { hasTitleBelow, titleOf } from "../graph/diagram";
import type { Arrow, DrawnNode, Frame } from "../graph/drawing";
import { at } from "../graph/lookup";
import * as metrics from "../graph/metrics";
import type { Box, Point, Route } from "../graph/placement";
import type { Row } from "../graph/rows";
import { svg } from "./dom";

const { padding, smallFont, titleHeight } = metrics;
const corner = 5;
/** From the middle of a line of text down to its baseline, at a size of 1. */
const baseline = 0.35;

function text(className: string, x: number, middle: number, size: number, ...content: (Node | string)[]) {
  return svg("text", { class: className, x, y: middle + baseline * size, "font-size": size }, ...content);
}

function rowShape(row: Row, top: number, width: number): SVGGElement {
  const height = metrics.rowHeight(row);
  const words = row.words.map(([word, colour]) =>
    colour === "plain" ? word : svg("tspan", { class: colour }, word),
  );
  const shape = svg("g", { class: `row ${row.kind}` });
  if (row.kind === "faulty-code" || row.kind === "message")
    shape.append(svg("rect", { y: top, width, height }));
  shape.append(text("", padding, top + height / 2, metrics.rowFont(row), ...words));
  return shape;
}

function markShape(node: DrawnNode, right: number, measure: metrics.Measure): SVGGElement[] {
  if (!node.mark) return [];
  const [width, height] = [metrics.markWidth(node, measure), titleHeight - 8];
  const pill = svg("rect", { x: right - width, y: 4, width, height, rx: height / 2 });
  const word = text("", right - width + padding / 2, titleHeight / 2, smallFont, node.mark);
  return [svg("g", { class: `mark ${node.mark}` }, pill, word)];
}

export function nodeShape(node: DrawnNode, { x, y, width, height }: Box, measure: metrics.Measure) {
  let top = titleHeight + padding / 2;
  const rows = node.rows.map((row) => {
    const shape = rowShape(row, top, width);
    top += metrics.rowHeight(row);
    return shape;
  });
  const whole = { width, height, rx: corner };
  const sign = width - metrics.signWidth - 1;
  const name = [node.title, node.mark, ...node.states].filter(Boolean).join(", ");
  const shape = svg(
    "g",
    {
      class: ["node", ...node.states].join(" "),
      transform: `translate(${x} ${y})`,
      role: "button",
      tabindex: 0,
      "aria-label": node.title,
      "aria-description": name,
    },
    svg("title", {}, node.tooltip),
    svg("rect", { class: "ring", x: -4, y: -4, width: width + 8, height: height + 8, rx: corner + 3 }),
    svg("rect", { class: "body", ...whole }),
    svg("rect", { class: "band", ...whole, height: titleHeight }),
    svg("rect", { class: "hatch", ...whole, height: titleHeight }),
    text("name", padding, titleHeight / 2, metrics.titleFont, node.title),
    ...markShape(node, sign - 2, measure),
    svg("path", { class: "sign up", d: `M${sign} 15h9l-4.5-8z` }),
    svg("path", { class: "sign down", d: `M${sign} 7h9l-4.5 8z` }),
    ...rows,
    svg("rect", { class: "outline", ...whole }),
  );
  return { shape, rows };
}

function arrowhead(base: Point, tip: Point): string {
  const slenderness = 0.4;
  const [x, y] = [(tip.y - base.y) * slenderness, (base.x - tip.x) * slenderness];
  return `M${tip.x} ${tip.y}L${base.x + x} ${base.y + y}L${base.x - x} ${base.y - y}z`;
}

export function arrowShape(arrow: Arrow, { points, tip, label }: Route): SVGGElement {
  const [start, ...curves] = points.map(({ x, y }) => `${x} ${y}`);
  const d = `M${start ?? ""}C${curves.join(" ")}`;
  return svg(
    "g",
    { class: ["edge", arrow.kind, arrow.state].filter(Boolean).join(" ") },
    svg("title", {}, arrow.tooltip),
    svg("path", { class: "reach", d }),
    svg("path", { class: "line", d }),
    svg("path", { class: "head", d: arrowhead(at(points, points.length - 1), tip) }),
    ...(label ? [text("", label.x, label.y, smallFont, arrow.label)] : []),
  );
}

export function frameShape({ kind }: Frame, box: Box): SVGGElement {
  return svg("g", { class: `cluster ${kind}` }, svg("rect", { ...box, rx: 2 * corner }));
}

/** Apart from its frame, which lies below the edges, so that it can lie above them. */
export function frameTitleShape(frame: Frame, box: Box): SVGGElement {
  const middle = hasTitleBelow(frame) ? box.y + box.height - smallFont : box.y + smallFont;
  const title = text(frame.key ? "handle" : "", box.x + padding, middle, smallFont, titleOf(frame));
  if (frame.key) title.append(svg("title", {}, "Click to collapse"));
  return svg("g", { class: `cluster ${frame.kind}` }, title);
}
