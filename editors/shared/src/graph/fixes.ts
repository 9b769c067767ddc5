import type { CodeAction } from "vscode-languageserver-types";
import type { Position, Problem } from "../protocol";
import type { GraphHost } from "./host";
import { compare } from "./lookup";
import type { ProblemCard } from "./messages";

type Offer = NonNullable<ProblemCard["fixes"]>;

/** A server also offers the fixes of the findings near the one asked about. */
export function isFixOf({ diagnostics = [] }: CodeAction, rule: unknown, start: Position): boolean {
  return diagnostics.some(({ code, range }) => code === rule && compare(range.start, start) === 0);
}

/** The quick fixes on show. None outlives the text that it was made for. */
export class Fixes {
  private offers = new WeakMap<Problem, Offer>();
  private actions = new Map<number, CodeAction>();
  private lastId = 0;

  constructor(private readonly host: GraphHost) {}

  forget(): void {
    this.offers = new WeakMap();
    this.actions = new Map();
  }

  known(problem: Problem): Offer | undefined {
    return this.offers.get(problem);
  }

  async fetch(uri: string, problem: Problem): Promise<void> {
    const { offers, actions } = this;
    if (offers.has(problem)) return;
    if (!this.host.isEditable()) {
      offers.set(problem, []);
      return;
    }
    const near = await this.host.ask("textDocument/codeAction", {
      textDocument: { uri },
      range: problem.range,
      context: { diagnostics: [], only: ["quickfix"] },
    });
    const own = (near ?? []).filter((action) => isFixOf(action, problem.rule, problem.range.start));
    const offer = own.map((action) => {
      actions.set(++this.lastId, action);
      return { title: action.title, id: this.lastId };
    });
    offers.set(problem, offer);
  }

  async apply(id: number): Promise<void> {
    const action = this.actions.get(id);
    if (!action) return;
    const { edit } = action.edit ? action : await this.host.ask("codeAction/resolve", action);
    if (!edit || !this.actions.has(id)) return;
    // A second click must not repeat the edit.
    this.forget();
    await this.host.applyEdit(edit);
  }
}
