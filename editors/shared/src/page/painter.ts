import { diagram } from "../graph/diagram";
import type { Highlight, Scene, ToPage } from "../graph/messages";
import type { Measure } from "../graph/metrics";
import { reasonOf } from "../reason";
import { elements } from "./elements";
import type { Layout } from "./layout";
import type { Post } from "./pageHost";
import { Picture } from "./picture";
import { showCards, showHeader, showLegend } from "./surroundings";
import type { Viewport } from "./viewport";

type Paintable = Extract<ToPage, { type: "picture" | "notice" }>;

function measureOfEditorFont(): Measure {
  const size = 100;
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) throw new Error("text cannot be measured");
  context.font = `${size}px ${getComputedStyle(elements.canvas).fontFamily}`;
  return (text) => context.measureText(text).width / size;
}

/** Brings the page up to date, skipping the messages that are superseded while it works. */
export class Painter {
  picture: Picture | undefined;
  private newest: Paintable | undefined;
  private newestScene: Scene | undefined;
  private queue = Promise.resolve();
  private selection = "";
  /** The presenter has said that even the newest message is out of date. */
  private isNewestStale = false;

  constructor(
    private readonly layout: Layout,
    private readonly viewport: Viewport,
    private readonly post: Post,
  ) {
    // Not for a click, or the block would move away from under the mouse. A listener on the canvas itself would make
    // that a stop for Tab.
    document.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGGElement && target.matches(":focus-visible") && this.picture)
        viewport.watch(this.picture);
    });
  }

  show(message: Paintable): void {
    this.newest = message;
    this.isNewestStale = false;
    this.newestScene = message.type === "notice" ? undefined : (message.scene ?? this.newestScene);
    this.queue = this.queue
      .then(async () => {
        if (message !== this.newest) return;
        if (message.type === "notice") this.clear(message.text);
        else if (this.newestScene) await this.paint(this.newestScene, message.highlight);
      })
      .catch((error: unknown) => this.clear(`The graph cannot be drawn: ${reasonOf(error)}`))
      .then(() => this.showStaleness());
    this.showStaleness();
  }

  markStale(): void {
    this.isNewestStale = true;
    this.showStaleness();
  }

  focusGraph(): void {
    elements.canvas.focus({ preventScroll: true });
    this.picture?.focus(this.picture.activeIndex() ?? 0);
  }

  private showStaleness(): void {
    const isBehind = this.isNewestStale || this.picture?.scene !== this.newestScene;
    elements.stale.hidden = !this.picture || !isBehind;
  }

  private clear(notice: string): void {
    this.picture = undefined;
    elements.notice.textContent = notice;
    this.viewport.clear();
    showHeader(undefined);
    showCards([], this.post);
    showLegend();
  }

  private async paint(scene: Scene, highlight: Highlight): Promise<void> {
    const before = this.picture;
    const picture = scene === before?.scene ? before : await this.layOut(scene);
    if (!picture) return;
    const hadFocus = before?.focusedIndex() !== undefined;
    const active = this.chooseActive(picture, highlight);
    picture.mark(highlight);
    showCards(highlight.cards, this.post);
    if (picture !== before) this.replacePicture(picture);
    if (hadFocus) picture.focus(active ?? 0);
    this.viewport.watch(picture, { farEnd: highlight.farEnd, orFirst: picture !== before });
  }

  /** The focus follows a selection that has moved, and otherwise stays on its node. */
  private chooseActive(picture: Picture, { current }: Highlight): number | undefined {
    const selection = current.map((node) => picture.scene.drawing.nodes[node]?.key).join();
    const hasMoved = selection !== this.selection;
    this.selection = selection;
    const focused = picture.indexOf(
      this.picture?.scene.drawing.nodes[this.picture.focusedIndex() ?? -1]?.key,
    );
    return focused !== undefined && (!hasMoved || current.includes(focused)) ? focused : current[0];
  }

  private replacePicture(picture: Picture): void {
    elements.notice.textContent = "";
    this.viewport.show(picture, this.picture);
    this.picture = picture;
    showHeader(picture.scene);
    showLegend();
  }

  private async layOut(scene: Scene): Promise<Picture | undefined> {
    const measure = measureOfEditorFont();
    const result = await this.layout.run(diagram(scene.drawing, measure));
    if ("placement" in result) return new Picture(scene, result.placement, measure, this.post);
    if (scene === this.newestScene) {
      this.newestScene = undefined;
      this.post({ type: "layoutFailed", reason: result.error });
    }
    return undefined;
  }
}
