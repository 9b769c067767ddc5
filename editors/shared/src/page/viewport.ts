import { union } from "../graph/placement";
import { elements } from "./elements";
import { Pane } from "./pane";
import type { Picture, Region } from "./picture";

function boxOf(region: Region | undefined, node: number | undefined) {
  return region?.nodes.get(node ?? -1)?.box;
}

/** Shows a picture. Each of two trees has a pane of its own, since one block's places in them may be far apart. */
export class Viewport {
  private readonly panes = [new Pane(), new Pane()];

  constructor() {
    this.clear();
    elements.canvas.append(...this.panes.map(({ element }) => element));
  }

  clear(): void {
    for (const pane of this.panes) pane.clear();
  }

  /** If `before` is another layout of the same subject, its active nodes stay put. */
  show(picture: Picture, before: Picture | undefined): void {
    const isSame = picture.scene.subject === before?.scene.subject;
    // Before any pane changes, since that takes the focus from its node.
    const anchors = before?.regions.map((region) => before.activeIndexIn(region)) ?? [];
    // Both get their widths before either is fitted.
    for (const [index, { element }] of this.panes.entries()) element.hidden = !picture.regions[index];
    for (const [index, pane] of this.panes.entries()) {
      const region = picture.regions[index];
      const anchor = anchors[index];
      const now =
        picture.indexOf(before?.scene.drawing.nodes[anchor ?? -1]?.key) ?? picture.activeIndexIn(region);
      const moved = { from: boxOf(before?.regions[index], anchor), to: boxOf(region, now) };
      if (region) pane.show(region, isSame ? moved : undefined);
      else pane.clear();
    }
  }

  /** Brings each pane's active node into sight, and with it `farEnd` if both fit. With none, `orFirst` is for its first. */
  watch(picture: Picture, { farEnd, orFirst }: { farEnd?: number; orFirst?: boolean } = {}): void {
    for (const [index, pane] of this.panes.entries()) {
      const region = picture.regions[index];
      const [box, other] = [boxOf(region, picture.activeIndexIn(region)), boxOf(region, farEnd)];
      if (box && other) pane.watch(union(box, other));
      if (box || orFirst) pane.watch(box ?? boxOf(region, region?.nodes.keys().next().value));
    }
  }

  scaleBy(factor: number): void {
    for (const pane of this.panes) pane.scaleBy(factor);
  }

  panBy(x: number, y: number): void {
    for (const pane of this.panes) pane.panBy(x, y);
  }

  fit(): void {
    for (const pane of this.panes) pane.fit();
  }
}
