import type { Position } from "../protocol";
import { reasonOf } from "../reason";
import { relations } from "./dominance";
import { Fixes } from "./fixes";
import { Folding } from "./folding";
import type { Cursor, Focus, GraphHost } from "./host";
import { at, blockAt } from "./lookup";
import { defaultOptions, type FromPage } from "./messages";
import { cardOf, problemFrom, problemsAt } from "./problems";
import { Search } from "./search";
import { ShownFunction } from "./shown";

/** A pause this long ends a burst of typing. */
const quietMilliseconds = 120;

/** Of a giant function only the blocks around the cursor are asked for: more than one picture can show. */
const mostBlocks = 600;

/** Keeps the page on the function at the cursor, and does what the page asks for. */
export class GraphPresenter {
  private cursor: Cursor | undefined;
  private options = defaultOptions;
  private shown: ShownFunction | undefined;
  private isFresh = false;
  private folding = new Folding();
  /** The id of a block that stays collapsed with the cursor in it, since that is what the person chose. */
  private hiddenByChoice: string | undefined;
  private readonly fixes: Fixes;
  private readonly search: Search;
  private sentScene = "";
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Rises with every change, so that an answer which a change has overtaken is dropped. */
  private generation = 0;

  constructor(private readonly host: GraphHost) {
    this.fixes = new Fixes(host);
    this.search = new Search(host);
  }

  dispose(): void {
    this.abandonWork();
  }

  follow(cursor: Cursor | undefined): void {
    const isNewFile = cursor?.uri !== this.cursor?.uri;
    this.cursor = cursor;
    if (isNewFile) {
      // A click on the old graph would otherwise land in the new file.
      this.fixes.forget();
      this.notify("Drawing…");
    }
    if (cursor && this.shown?.lists(cursor.position)) this.update();
    else this.refresh();
  }

  textChanged(): void {
    this.fixes.forget();
    this.refresh();
  }

  /** For when the server may have something else to say. */
  refresh(): void {
    this.abandonWork();
    if (this.shown) this.host.post({ type: "stale" });
    if (!this.host.isVisible()) return;
    this.timer = setTimeout(() => this.attempt((isOvertaken) => this.fetch(isOvertaken)), quietMilliseconds);
  }

  /** For when the page comes into sight. */
  update(): void {
    if (this.isFresh) this.attempt((isOvertaken) => this.present(isOvertaken));
    else this.refresh();
  }

  async receive(message: FromPage): Promise<void> {
    try {
      if (message.type === "options") {
        // What was chosen is a node of the last view. In another it would only bury the block.
        if (message.options.mode !== this.options.mode) this.hiddenByChoice = undefined;
        this.options = message.options;
        this.sentScene = "";
        this.update();
      } else if (message.type === "go") {
        await this.go(message.position, message.focus);
      } else if (this.shown && this.cursor) {
        await this.act(message, this.shown, this.cursor);
      }
    } catch (error) {
      this.host.post({ type: "status", text: reasonOf(error) });
    }
  }

  private async act(
    message: Exclude<FromPage, { type: "options" | "go" }>,
    shown: ShownFunction,
    cursor: Cursor,
  ) {
    switch (message.type) {
      case "select":
      case "expand":
      case "collapse":
        return this.actOnNode(message.type, message.key, shown, cursor);
      case "expandAll":
        this.folding.expandAll();
        this.update();
        return;
      case "problem":
        this.hiddenByChoice = undefined;
        return this.go(problemFrom(shown.graph, cursor.position, message.step)?.range.start, "graph");
      case "fix":
        return this.fixes.apply(message.id);
      case "find": {
        const match = await this.search.next(shown.params, message.text, message.step);
        if (!match || this.cursor?.uri !== cursor.uri) return;
        this.hiddenByChoice = undefined;
        return this.go(match.range.start, "graph");
      }
      case "layoutFailed":
        if (this.folding.shrink(shown.graph.blocks.length)) this.update();
        else this.notify(`The graph cannot be drawn: ${message.reason}`);
        return;
      case "save": {
        const name = `${cursor.fileName.replace(/\.[^.]*$/, "")}-${shown.graph.function.slice(1, 40)}`;
        return this.host.save(`${name.replace(/[^\p{L}\p{N}_-]/gu, "_")}.${message.extension}`, message.text);
      }
    }
  }

  private async actOnNode(
    action: "select" | "expand" | "collapse",
    key: string,
    shown: ShownFunction,
    cursor: Cursor,
  ) {
    const found = shown.find(key);
    const node = found?.node;
    if (action === "expand" && found) this.folding.expand(found.hierarchy, found.node);
    if (action === "collapse" && found) this.folding.collapseAround(found.hierarchy, found.node);
    // Any other key is that of a construct's frame.
    if (action === "collapse" && !found) this.folding.close(key);

    const current = blockAt(shown.graph, cursor.position);
    const staysPut = !node || (action !== "select" && current !== undefined && node.blocks.includes(current));
    const block = staysPut ? current : node.first;
    const target = block === undefined ? undefined : at(shown.graph.blocks, block);
    const isPlainBlock = action === "select" && node?.blocks.length === 1;
    this.hiddenByChoice = isPlainBlock ? undefined : target?.id;
    await this.go(staysPut ? undefined : target?.selectionRange.start, "graph");
  }

  private async go(position: Position | undefined, focus: Focus): Promise<void> {
    if (!this.cursor) return;
    const cursor = { ...this.cursor, position: position ?? this.cursor.position };
    this.follow(cursor);
    await this.host.moveCursor(cursor.position, focus);
  }

  private abandonWork(): void {
    this.isFresh = false;
    this.generation++;
    clearTimeout(this.timer);
  }

  private attempt(work: (isOvertaken: () => boolean) => Promise<void>): void {
    const generation = ++this.generation;
    const isOvertaken = () => generation !== this.generation;
    work(isOvertaken).catch((error: unknown) => {
      if (!isOvertaken()) this.notify(reasonOf(error));
    });
  }

  private async fetch(isOvertaken: () => boolean): Promise<void> {
    if (!this.cursor) throw new Error("Open a SPIR-V file to see its graph.");
    const { cursor } = this;
    const graph = await this.host.ask("spvflow/graph", {
      textDocument: { uri: cursor.uri },
      position: cursor.position,
      mostBlocks,
    });
    if (isOvertaken()) return;
    if (!graph) throw new Error("This file has no function with blocks.");
    const shown = new ShownFunction(graph, cursor);
    if (shown.identity !== this.shown?.identity) this.folding = new Folding();
    this.shown = shown;
    this.isFresh = true;
    await this.present(isOvertaken);
  }

  private async present(isOvertaken: () => boolean): Promise<void> {
    const { shown, cursor } = this;
    if (!shown || !cursor) return;
    const { graph } = shown;
    const block = blockAt(graph, cursor.position);
    if (block === undefined || at(graph.blocks, block).id !== this.hiddenByChoice)
      this.hiddenByChoice = undefined;
    const views = shown.arrange(this.folding, this.options.mode, this.hiddenByChoice ? undefined : block);
    const scene = await shown.scene(views, this.options, this.host);
    if (isOvertaken()) return;

    const problems = problemsAt(graph, cursor.position, block);
    const edge = this.options.mode === "flow" ? graph.edges[problems[0]?.edge ?? -1] : undefined;
    const highlight = () => ({
      ...relations(graph, views, block),
      farEnd: edge && views[0]?.nodeOf[edge.to],
      cards: problems.map((problem) => ({ ...cardOf(graph, problem), fixes: this.fixes.known(problem) })),
    });
    const source = JSON.stringify(scene);
    this.host.post({
      type: "picture",
      scene: source === this.sentScene ? undefined : scene,
      highlight: highlight(),
    });
    this.sentScene = source;

    if (problems.every((problem) => this.fixes.known(problem))) return;
    // The picture is of use without them.
    await Promise.allSettled(problems.map((problem) => this.fixes.fetch(cursor.uri, problem)));
    if (!isOvertaken()) this.host.post({ type: "picture", highlight: highlight() });
  }

  private notify(text: string): void {
    this.shown = undefined;
    this.isFresh = false;
    this.sentScene = "";
    this.host.post({ type: "notice", text });
  }
}
