import { at } from "../graph/lookup";
import { titleFont } from "../graph/metrics";
import { svg } from "./dom";
import { elements } from "./elements";
import type { Picture } from "./picture";

const margin = 12;
const captionHeight = 28;

const inherited = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...["stroke-linejoin", "paint-order", "font-style", "font-weight", "text-anchor"],
];

/** Few programs besides browsers read `color(srgb …)`, which is what a mixed colour computes to. */
function portable(value: string): string {
  const channels = /^color\(srgb (\S+) (\S+) ([^\s)]+)/.exec(value)?.slice(1);
  if (channels) return `rgb(${channels.map((channel) => Math.round(255 * Number(channel))).join(", ")})`;
  return value.replaceAll('"', "").replaceAll("px", "");
}

/** A copy that looks the same without the style sheet. */
function frozen(element: Element, parentStyle?: CSSStyleDeclaration): Node[] {
  const style = getComputedStyle(element);
  const isUnseen = style.display === "none" && element.tagName !== "title";
  if (isUnseen || element.matches(".reach, .ring, .handle > title")) return [];
  const copy = element.cloneNode() as Element;
  for (const name of ["class", "tabindex", "role"]) copy.removeAttribute(name);
  for (const name of inherited) {
    const value = style.getPropertyValue(name);
    if (value !== parentStyle?.getPropertyValue(name)) copy.setAttribute(name, portable(value));
  }
  for (const child of element.childNodes) {
    copy.append(...(child instanceof Element ? frozen(child, style) : [child.cloneNode()]));
  }
  return [copy];
}

/** The whole picture as a file, in the colours that it has now. */
export function standaloneSvg({ scene, placement }: Picture): string {
  const page = getComputedStyle(document.body);
  const width = Math.max(placement.bounds.width, scene.caption.length * titleFont * 0.65) + 2 * margin;
  const height = placement.bounds.height + captionHeight + 2 * margin;
  const drawings = [...elements.canvas.querySelectorAll(".drawing")].map(
    (one) => at(frozen(one), 0) as Element,
  );
  for (const drawing of drawings)
    drawing.setAttribute("transform", `translate(${margin} ${margin + captionHeight})`);
  const file = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": getComputedStyle(elements.canvas).fontFamily,
    },
    ...frozen(elements.patterns),
    svg("rect", { width, height, fill: portable(page.backgroundColor) }),
    svg(
      "text",
      { x: margin, y: margin + titleFont, "font-size": titleFont, fill: portable(page.color) },
      scene.caption,
    ),
    ...drawings,
  );
  // Words start with their space, which librsvg would drop.
  file.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  return `${new XMLSerializer().serializeToString(file)}\n`;
}
