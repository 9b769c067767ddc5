// What the page shows around the drawing.
import type { ProblemCard, Scene } from "../graph/messages";
import { button, html, onSingleClick } from "./dom";
import { elements } from "./elements";
import type { Post } from "./pageHost";

export function showHeader(scene: Scene | undefined): void {
  const labels = scene?.functions.map(({ label }) => label) ?? [];
  const { options } = elements.function;
  // Replacing them would close the list under a person who is choosing.
  if (labels.length !== options.length || labels.some((label, index) => label !== options[index]?.label)) {
    elements.function.replaceChildren();
    for (const label of labels) elements.function.add(new Option(label));
  }
  elements.function.selectedIndex = scene?.shownFunction ?? -1;
  elements.summary.textContent = scene?.summary ?? "";
  elements.tally.textContent = scene?.tally.text ?? "";
  elements.tally.className = scene?.tally.severity ?? "";
  button("previous-problem").disabled = button("next-problem").disabled =
    !scene || scene.tally.severity === "none";
}

/** Explains only what is in the picture. What a selection lights always has its entry, so the legend holds still. */
export function showLegend(): void {
  for (const entry of elements.legend.querySelectorAll("li")) {
    const selector = entry.dataset.of ?? "";
    entry.hidden = !elements.canvas.querySelector(/current|dominat/.test(selector) ? ".node" : selector);
  }
}

function cardShape({ severity, heading, message, notes, fixes }: ProblemCard, post: Post): HTMLElement {
  const control = (className: string, label: string, message: Parameters<Post>[0]) => {
    const made = html("button", className, label);
    made.title = label;
    onSingleClick(made, () => post(message));
    return made;
  };
  return html(
    "article",
    severity,
    html("h2", "", heading),
    html("p", "", message),
    ...notes.map(({ message, position }) =>
      control("note", `line ${position.line + 1}: ${message}`, { type: "go", position, focus: "text" }),
    ),
    html("div", "fixes", ...(fixes ?? []).map(({ title, id }) => control("fix", title, { type: "fix", id }))),
  );
}

let shownCards = "";

export function showCards(cards: ProblemCard[], post: Post): void {
  const source = JSON.stringify(cards);
  if (source === shownCards) return;
  shownCards = source;
  if (elements.cards.contains(document.activeElement)) elements.canvas.focus({ preventScroll: true });
  elements.cards.replaceChildren(...cards.map((card) => cardShape(card, post)));
}
