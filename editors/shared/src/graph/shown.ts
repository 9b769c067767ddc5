import type { BlockLine, FunctionGraph, Position } from "../protocol";
import type { View, ViewNode } from "./collapse";
import { draw } from "./drawing";
import { legible } from "./escape";
import type { Folding } from "./folding";
import { buildHierarchy, type Hierarchy, type Structure } from "./hierarchy";
import type { Cursor, GraphHost } from "./host";
import { at, blockAt, blockCount, compare, counted, holds } from "./lookup";
import type { Mode, Options, Scene } from "./messages";
import { functionChoices, tally } from "./problems";

const longestCaption = 120;

/** One answer of the server, with what has been worked out from it. */
export class ShownFunction {
  /** The same for every version of one function, or of one part of a giant function. */
  readonly identity: string;
  private readonly hierarchies = new Map<Structure, Hierarchy>();
  private readonly texts = new Map<number, BlockLine[]>();
  private views: View[] = [];

  constructor(
    readonly graph: FunctionGraph,
    private readonly file: Omit<Cursor, "position">,
  ) {
    // Each module of a file may have a function of the same name.
    const namesakes = graph.functions.filter(({ id }) => id === graph.function);
    this.identity = JSON.stringify([file.uri, graph.function, this.indexAmong(namesakes), this.blocksAbove]);
  }

  get params() {
    return { textDocument: { uri: this.file.uri }, position: this.graph.range.start };
  }

  /** Whether the position is in the function, and not among the blocks that were left out. */
  lists(position: Position): boolean {
    const block = blockAt(this.graph, position);
    return holds(this.graph, position) && (block === undefined || !at(this.graph.blocks, block).omitted);
  }

  hierarchy(structure: Structure): Hierarchy {
    const hierarchy = this.hierarchies.get(structure) ?? buildHierarchy(this.graph, structure);
    this.hierarchies.set(structure, hierarchy);
    return hierarchy;
  }

  /** Chooses the nodes, such that `block` has one of its own. */
  arrange(folding: Folding, mode: Mode, block: number | undefined): View[] {
    const structures: Structure[] = mode === "both trees" ? ["dominators", "post-dominators"] : [mode];
    this.views = structures
      .map((structure) => this.hierarchy(structure))
      .map((hierarchy) =>
        block === undefined ? folding.view(hierarchy) : folding.viewShowing(hierarchy, block),
      );
    return this.views;
  }

  /** Among the nodes that were chosen last. */
  find(key: string): { node: ViewNode; hierarchy: Hierarchy } | undefined {
    for (const { nodes, structure } of this.views) {
      const node = nodes.find((one) => one.key === key);
      if (node) return { node, hierarchy: this.hierarchy(structure) };
    }
    return undefined;
  }

  async scene(views: View[], { mode, instructions }: Options, host: GraphHost): Promise<Scene> {
    const { graph } = this;
    const nodes = views[0]?.nodes ?? [];
    const alone = nodes
      .filter(({ blocks, first }) => blocks.length === 1 && !at(graph.blocks, first).omitted)
      .map(({ first }) => first);
    const hasText = instructions && mode === "flow";
    if (hasText) await this.fetchTexts(alone, host);
    const total = blockCount(graph.blocks);
    const hidden = total - alone.length;
    return {
      subject: `${this.identity} ${mode} ${String(hasText)}`,
      caption: legible(`${graph.function} in ${this.file.fileName}`, longestCaption),
      summary: counted(total, "block") + (hidden > 0 ? `, ${hidden.toLocaleString("en")} collapsed` : ""),
      functions: functionChoices(graph),
      shownFunction: this.indexAmong(graph.functions),
      tally: tally(graph),
      drawing: draw(graph, views, hasText ? this.texts : new Map()),
    };
  }

  private async fetchTexts(wanted: number[], host: GraphHost): Promise<void> {
    const blocks = wanted.filter((block) => !this.texts.has(block));
    if (blocks.length === 0) return;
    // The server counts the function's blocks, and not those that it listed.
    const shift = Math.max(0, this.blocksAbove - 1);
    const texts = await host.ask("spvflow/blockText", {
      ...this.params,
      blocks: blocks.map((block) => block + shift),
    });
    blocks.forEach((block, index) => this.texts.set(block, texts[index] ?? []));
  }

  private get blocksAbove(): number {
    return this.graph.blocks[0]?.omitted ?? 0;
  }

  private indexAmong(functions: FunctionGraph["functions"]): number {
    return functions.findIndex(({ range }) => compare(range.start, this.graph.range.start) === 0);
  }
}
