import type { Arrow } from "./drawing";
import { at } from "./lookup";
import { centreOf, type Box } from "./placement";

export type Direction = "up" | "down" | "left" | "right";

/** Where an arrow key leads: up and down along a branch if there is one, and otherwise to the nearest node that way. */
export function neighbour(
  boxes: Box[],
  arrows: Arrow[],
  from: number,
  direction: Direction,
): number | undefined {
  const isVertical = direction === "up" || direction === "down";
  const sign = direction === "up" || direction === "left" ? -1 : 1;
  const start = centreOf(at(boxes, from));
  const linked = new Set(
    arrows
      .filter(({ kind }) => isVertical && kind !== "back-edge" && !kind.startsWith("declared"))
      .flatMap((arrow) => (arrow.from === from ? [arrow.to] : arrow.to === from ? [arrow.from] : [])),
  );
  const candidates = boxes.flatMap((box, node) => {
    const { x, y } = centreOf(box);
    const along = sign * (isVertical ? y - start.y : x - start.x);
    const across = Math.abs(isVertical ? x - start.x : y - start.y);
    // Graphviz centres the nodes of a rank on one line.
    const isPreferred = isVertical ? linked.has(node) : across < 1;
    return along > 1 ? [{ node, isPreferred, distance: along + (isVertical ? across / 4 : 2 * across) }] : [];
  });
  return candidates.sort(
    (a, b) => Number(b.isPreferred) - Number(a.isPreferred) || a.distance - b.distance,
  )[0]?.node;
}
