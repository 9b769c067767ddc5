import { collapse, keyIn, type View, type ViewNode } from "./collapse";
import { ancestorsOf, type Hierarchy, type Structure } from "./hierarchy";
import { at } from "./lookup";

const largestWholeFunction = 400;
const collapsedBudgets = [60, 15];
/** Each adds up to a dozen nodes, so the oldest has to close again. */
const mostOpenedByHand = 25;

/** Remembers what is open in one function, so that the picture holds still while the cursor stays in sight. */
export class Folding {
  private readonly focus = new Map<Structure, number>();
  private readonly byHand = { opened: new Set<string>(), closed: new Set<string>() };
  private ceiling = largestWholeFunction;

  view(hierarchy: Hierarchy): View {
    const size = hierarchy.leaves.length;
    const focus = Math.min(this.focus.get(hierarchy.structure) ?? 0, size - 1);
    return collapse(hierarchy, focus, this.budgetFor(size), this.byHand);
  }

  /** Opens whatever hides the block. */
  viewShowing(hierarchy: Hierarchy, block: number): View {
    for (const { key } of ancestorsOf(at(hierarchy.leaves, block))) {
      this.byHand.closed.delete(keyIn(hierarchy.structure, key));
    }
    const view = this.view(hierarchy);
    if (at(view.nodes, at(view.nodeOf, block)).blocks.length === 1) return view;
    this.focus.set(hierarchy.structure, block);
    return this.view(hierarchy);
  }

  expand(hierarchy: Hierarchy, { key, first, blocks }: ViewNode): void {
    if (blocks.length === 1) return;
    const { opened, closed } = this.byHand;
    closed.delete(key);
    opened.add(key);
    for (const oldest of opened) if (opened.size > mostOpenedByHand) opened.delete(oldest);
    // What is too deep or too far off can only be shown in place of something else.
    if (this.view(hierarchy).nodes.some((node) => node.key === key))
      this.focus.set(hierarchy.structure, first);
  }

  /** Closes the nearest construct or subtree that has more than this node, or a run that was opened by hand. */
  collapseAround({ structure }: Hierarchy, { part: inner }: ViewNode): void {
    if (!inner) return;
    for (const part of ancestorsOf(inner)) {
      const key = keyIn(structure, part.key);
      const isNamed = part.kind === "construct" || part.kind === "subtree";
      if (part.size === inner.size || !(isNamed || this.byHand.opened.has(key))) continue;
      this.close(key);
      return;
    }
  }

  close(key: string): void {
    this.byHand.opened.delete(key);
    this.byHand.closed.add(key);
  }

  expandAll(): void {
    this.byHand.closed.clear();
  }

  /** For when Graphviz cannot manage a view. False if there is no smaller one. */
  shrink(size: number): boolean {
    if (this.byHand.opened.size > 0) {
      this.byHand.opened.clear();
      return true;
    }
    const smaller = collapsedBudgets.find((budget) => budget < Math.min(size, this.budgetFor(size)));
    this.ceiling = smaller ?? this.ceiling;
    return smaller !== undefined;
  }

  private budgetFor(size: number): number {
    return Math.min(
      this.ceiling,
      size <= largestWholeFunction ? largestWholeFunction : at(collapsedBudgets, 0),
    );
  }
}
