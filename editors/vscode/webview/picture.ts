import { nodeName } from "../src/graph/diagram";
import type { Drawing } from "../src/graph/scene";
import type { Range } from "../src/protocol";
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
export function annotate(name: string, drawing: Drawing, open: (target: Range) => void): void {
  elements.function.textContent = name;
  elements.summary.textContent = drawing.summary;
  drawing.nodes.forEach((node, index) => {
    const element = document.getElementById(nodeName(index));
    const tooltip = element?.querySelector("title");
    if (!element || !tooltip) return;
    tooltip.textContent = node.tooltip;
    element.role = "button";
    element.ariaLabel = node.title;
    element.tabIndex = 0;
    element.onclick = () => {
      open(node.target);
    };
    element.onkeydown = ({ key }) => {
      if (key === "Enter" || key === " ") open(node.target);
    };
  });
}

export function markCurrent(node: number | undefined): Element | null {
  elements.drawing.querySelector(".current")?.classList.remove("current");
  const element = node === undefined ? null : document.getElementById(nodeName(node));
  element?.classList.add("current");
  return element;
}
