import type { View } from "../src/graph/collapse";
import { counted, describeNode } from "../src/graph/describe";
import { nodeName } from "../src/graph/diagram";
import { at } from "../src/graph/lookup";
import type { Block, FunctionGraph } from "../src/protocol";
import { elements } from "./elements";

export function showNotice(text: string): void {
  elements.notice.textContent = text;
  elements.function.textContent = "";
  elements.summary.textContent = "";
  elements.drawing.replaceChildren();
}

export function showDrawing(svg: string): void {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  // Graphviz titles everything with its internal names, which would show as tooltips.
  for (const title of parsed.querySelectorAll("g:not(.node) > title")) title.remove();
  elements.notice.textContent = "";
  elements.drawing.replaceChildren(...parsed.documentElement.children);
}

/** Ties the drawing to the text. An edit can move blocks without changing the drawing. */
export function annotate(graph: FunctionGraph, view: View, open: (block: Block) => void): void {
  const hidden = view.nodes.reduce((sum, { blocks }) => sum + (blocks.length > 1 ? blocks.length : 0), 0);
  elements.function.textContent = graph.function;
  elements.summary.textContent =
    counted(graph.blocks.length, "block") + (hidden > 0 ? `, ${hidden.toLocaleString("en")} collapsed` : "");

  view.nodes.forEach((node, index) => {
    const element = document.getElementById(nodeName(index));
    const tooltip = element?.querySelector("title");
    if (!element || !tooltip) return;
    const description = describeNode(graph, node);
    const first = at(graph.blocks, at(node.blocks, 0));
    tooltip.textContent = description.tooltip;
    element.role = "button";
    element.ariaLabel = description.title;
    element.tabIndex = 0;
    element.onclick = () => {
      open(first);
    };
    element.onkeydown = ({ key }) => {
      if (key === "Enter" || key === " ") open(first);
    };
  });
}

export function markCurrent(node: number | undefined): Element | null {
  elements.drawing.querySelector(".current")?.classList.remove("current");
  const element = node === undefined ? null : document.getElementById(nodeName(node));
  element?.classList.add("current");
  return element;
}
