import { neighbour, type Direction } from "../src/graph/neighbour";
import { button, elements } from "./elements";
import type { Post } from "./pageHost";
import type { Painter } from "./painter";
import type { Picture } from "./picture";
import type { Viewport } from "./viewport";

const panStep = 80;

const arrows: Record<string, { direction: Direction; x: number; y: number }> = {
  ArrowUp: { direction: "up", x: 0, y: -1 },
  ArrowDown: { direction: "down", x: 0, y: 1 },
  ArrowLeft: { direction: "left", x: -1, y: 0 },
  ArrowRight: { direction: "right", x: 1, y: 0 },
};

/** The keys that do what a click on a control does. */
const controls: Record<string, HTMLElement> = {
  n: button("next-problem"),
  p: button("previous-problem"),
  c: button("collapse"),
  e: button("expand"),
  "+": button("zoom-in"),
  "=": button("zoom-in"),
  "-": button("zoom-out"),
  "0": button("fit"),
  s: button("save-svg"),
  t: button("save-dot"),
  "?": button("help"),
  i: elements.instructions,
  d: elements.divergence,
};

function moveSelection(picture: Picture, direction: Direction, post: Post): void {
  const from = picture.activeIndex();
  const { nodes, arrows } = picture.scene.drawing;
  const to = from === undefined ? 0 : (neighbour(picture.placement.nodes, arrows, from, direction) ?? from);
  picture.focus(to);
  post({ type: "select", key: nodes[to]?.key ?? "" });
}

function nextView(): void {
  elements.mode.selectedIndex = (elements.mode.selectedIndex + 1) % elements.mode.length;
  elements.mode.dispatchEvent(new Event("change"));
}

export function connectKeys(post: Post, painter: Painter, viewport: Viewport): void {
  const escape = (target: Element) => {
    if (!elements.keys.hidden) elements.keys.hidden = true;
    else if (target.closest("button, input, select")) painter.focusGraph();
    else post({ type: "go", focus: "text" });
  };

  const actionFor = ({ key, shiftKey }: KeyboardEvent, target: Element): (() => void) | undefined => {
    if (key === "Escape")
      return () => {
        escape(target);
      };
    if (target.matches("select, #find")) return undefined;
    const { picture } = painter;
    const arrow = arrows[key];
    if (arrow && target.closest("#cards")) return undefined;
    if (arrow && shiftKey)
      return () => {
        viewport.panBy(arrow.x * panStep, arrow.y * panStep);
      };
    if (arrow && picture)
      return () => {
        moveSelection(picture, arrow.direction, post);
      };
    const node = target.matches("button, input") ? undefined : picture?.activeNode();
    if (node && key === " ")
      return () => {
        post({ type: "select", key: node.key });
      };
    if (node && key === "Enter") return () => picture?.open(node);
    if (key === "E" && shiftKey)
      return () => {
        post({ type: "expandAll" });
      };
    const letter = key.toLowerCase();
    if (letter === "v") return nextView;
    if (letter === "/")
      return () => {
        elements.find.select();
        elements.find.focus();
      };
    if (letter === "f")
      return () => {
        elements.function.focus();
      };
    if (letter === ".") return () => elements.cards.querySelector<HTMLElement>(".fix")?.focus();
    const control = controls[letter];
    return control?.click.bind(control);
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
    const action = actionFor(event, event.target);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
