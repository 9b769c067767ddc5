import type { ToWebview } from "../src/graph/messages";
import type { Drawing, Scene } from "../src/graph/scene";
import type { Range } from "../src/protocol";
import type { Layout } from "./layout";
import { annotate, markCurrent, showDrawing, showNotice } from "./picture";
import type { Viewport } from "./viewport";

/** Brings the page up to date, skipping the messages that are superseded while it works. */
export class Painter {
  private subject: string | undefined;
  /** Graphviz's input for what is on the page, and the inputs that it has failed on. */
  private source: string | undefined;
  private readonly failures = new Map<string, string>();
  private newest: ToWebview | undefined;
  private queue = Promise.resolve();

  constructor(
    private readonly layout: Layout,
    private readonly viewport: Viewport,
    private readonly open: (target: Range) => void,
  ) {}

  show(message: ToWebview): void {
    this.newest = message;
    this.queue = this.queue
      .then(async () => {
        if (message !== this.newest) return;
        if (message.type === "notice") this.clear(message.text);
        else await this.paint(message.scene);
      })
      .catch((error: unknown) => {
        this.clear(`The graph cannot be drawn: ${error instanceof Error ? error.message : String(error)}`);
      });
  }

  private clear(notice: string): void {
    this.subject = this.source = undefined;
    showNotice(notice);
  }

  private async paint(scene: Scene): Promise<void> {
    const isNew = scene.subject !== this.subject;
    if (isNew) this.failures.clear();
    const drawing = await this.drawFirstPossible(scene.drawings);
    this.subject = scene.subject;
    annotate(scene.function, drawing, this.open);
    if (isNew) this.viewport.fitReadably();
    const element = markCurrent(drawing.current);
    if (element) this.viewport.reveal(element);
  }

  private async drawFirstPossible(drawings: Drawing[]): Promise<Drawing> {
    for (const drawing of drawings) {
      const source = JSON.stringify(drawing.diagram);
      if (source === this.source) return drawing;
      if (this.failures.has(source)) continue;
      const result = await this.layout.run(drawing.diagram);
      if ("svg" in result) {
        showDrawing(result.svg);
        this.source = source;
        return drawing;
      }
      this.failures.set(source, result.error);
    }
    throw new Error([...this.failures.values()].at(-1));
  }
}
