import { neighbour, type Direction } from "../graph/neighbour";
import { button } from "./dom";
import { elements } from "./elements";
import type { Post } from "./pageHost";
import type { Painter } from "./painter";
import type { Viewport } from "./viewport";

type Action = () => void;

const panStep = 80;

const arrows: Record<string, { direction: Direction; x: number; y: number }> = {
  ArrowUp: { direction: "up", x: 0, y: -1 },
  ArrowDown: { direction: "down", x: 0, y: 1 },
  ArrowLeft: { direction: "left", x: -1, y: 0 },
  ArrowRight: { direction: "right", x: 1, y: 0 },
};

function clickOn(control: HTMLElement): Action {
  return () => control.click();
}

function nextView(): void {
  elements.mode.selectedIndex = (elements.mode.selectedIndex + 1) % elements.mode.length;
  elements.mode.dispatchEvent(new Event("change"));
}

function startSearch(): void {
  elements.find.select();
  elements.find.focus();
}

/** The keys that work the controls around the drawing. */
const shortcuts: Record<string, Action> = {
  n: clickOn(button("next-problem")),
  p: clickOn(button("previous-problem")),
  c: clickOn(button("collapse")),
  e: clickOn(button("expand")),
  "+": clickOn(button("zoom-in")),
  "=": clickOn(button("zoom-in")),
  "-": clickOn(button("zoom-out")),
  "0": clickOn(button("fit")),
  s: clickOn(button("save-svg")),
  t: clickOn(button("save-dot")),
  "?": clickOn(button("help")),
  i: clickOn(elements.instructions),
  d: clickOn(elements.divergence),
  l: clickOn(elements.showLegend),
  v: nextView,
  "/": startSearch,
  f: () => elements.function.focus(),
  ".": () => elements.cards.querySelector<HTMLElement>(".fix")?.focus(),
};

export function connectKeys(post: Post, painter: Painter, viewport: Viewport): void {
  function escape(target: Element): void {
    if (elements.menu.matches(":popover-open")) elements.menu.hidePopover();
    else if (!elements.keys.hidden) elements.keys.hidden = true;
    else if (target.closest("button, input, select")) painter.focusGraph();
    else post({ type: "go", focus: "text" });
  }

  function moveSelection(direction: Direction): void {
    const { picture } = painter;
    if (!picture) return;
    const from = picture.activeIndex();
    const { nodes, arrows } = picture.scene.drawing;
    const to = from === undefined ? 0 : (neighbour(picture.placement.nodes, arrows, from, direction) ?? from);
    picture.focus(to);
    post({ type: "select", key: nodes[to]?.key ?? "" });
  }

  function actionFor({ key, shiftKey }: KeyboardEvent, target: Element): Action | undefined {
    if (key === "Escape") return () => escape(target);
    if (target.matches("select, #find")) return undefined;
    const arrow = arrows[key];
    if (arrow && target.closest("#cards, #menu")) return undefined;
    if (arrow && shiftKey) return () => viewport.panBy(arrow.x * panStep, arrow.y * panStep);
    if (arrow) return () => moveSelection(arrow.direction);
    const node = target.matches("button, input") ? undefined : painter.picture?.activeNode();
    if (node && key === " ") return () => post({ type: "select", key: node.key });
    if (node && key === "Enter") return () => painter.picture?.open(node);
    if (key === "E" && shiftKey) return () => post({ type: "expandAll" });
    return shortcuts[key.toLowerCase()];
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
    const action = actionFor(event, event.target);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
