import { diagram } from "../graph/diagram";
import type { Highlight, Scene, ToPage } from "../graph/messages";
import type { Measure } from "../graph/metrics";
import { union } from "../graph/placement";
import { elements } from "./elements";
import type { Layout } from "./layout";
import type { Post } from "./pageHost";
import { Picture } from "./picture";
import { showCards, showHeader, showLegend } from "./surroundings";
import type { Viewport } from "./viewport";

type Paintable = Exclude<ToPage, { type: "status" }>;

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

  constructor(
    private readonly layout: Layout,
    private readonly viewport: Viewport,
    private readonly post: Post,
  ) {
    // Not for a click, or the block would move away from under the mouse. A listener on the canvas itself would make
    // that a stop for Tab.
    document.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGGElement && target.matches(":focus-visible"))
        viewport.watch(this.picture?.activeBox());
    });
  }

  show(message: Paintable): void {
    this.newest = message;
    this.newestScene = message.type === "notice" ? undefined : (message.scene ?? this.newestScene);
    this.queue = this.queue
      .then(async () => {
        if (message !== this.newest) return;
        if (message.type === "notice") this.clear(message.text);
        else if (this.newestScene) await this.paint(this.newestScene, message.highlight);
      })
      .catch((error: unknown) =>
        this.clear(`The graph cannot be drawn: ${error instanceof Error ? error.message : String(error)}`),
      );
  }

  focusGraph(): void {
    elements.canvas.focus();
    this.picture?.focus(this.picture.activeIndex() ?? 0);
  }

  private clear(notice: string): void {
    this.picture = undefined;
    elements.notice.textContent = notice;
    elements.drawing.replaceChildren();
    showHeader(undefined);
    showCards([], this.post);
    showLegend();
    this.viewport.clear();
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

    const { nodes } = picture.placement;
    const [box, farEnd] = [nodes[active ?? -1], nodes[highlight.farEnd ?? -1]];
    if (box && farEnd) this.viewport.watch(union(box, farEnd));
    if (box || picture !== before) this.viewport.watch(box ?? nodes[0]);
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
    const before = this.picture;
    const from = before?.activeBox();
    const anchor = picture.indexOf(before?.activeNode()?.key) ?? picture.activeIndex();
    this.picture = picture;
    elements.notice.textContent = "";
    elements.drawing.replaceChildren(...picture.shapes);
    showHeader(picture.scene);
    showLegend();
    const isSame = picture.scene.subject === before?.scene.subject;
    this.viewport.show(picture, isSame ? { from, to: picture.placement.nodes[anchor ?? -1] } : undefined);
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
