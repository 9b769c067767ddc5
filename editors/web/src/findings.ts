import type { Diagnostic, Position } from "vscode-languageserver-protocol";
import { isFixOf } from "@spvflow/shared/graph/fixes";
import { apply, kindOfText, offersAt, whyReadOnly } from "./actions";
import { html, onSingleClick } from "@spvflow/shared/page/dom";
import type { SourceKind } from "@spvflow/shared/protocol";
import { elements } from "./elements";
import { attempt } from "./status";
import { messageOf, severityOf, type Workbench } from "./workbench";

const mostListed = 100;
/** Each fix is tried before it is offered. Later findings get theirs when they are clicked. */
const mostWithFixes = 10;

/** Puts the module at a position in place of the text. */
type Extract = (position: Position) => void;

function control(className: string, onClick: () => void, ...label: (Node | string)[]): HTMLElement {
  const made = html("button", className, ...label);
  onSingleClick(made, onClick);
  return made;
}

function entry(
  bench: Workbench,
  finding: Diagnostic,
  extract: Extract | undefined,
): { article: HTMLElement; addFixes: () => Promise<void> } {
  const { code, range, relatedInformation = [] } = finding;
  const fixes = html("div", "");
  const go = (position: Position) => {
    bench.moveCursor(position);
    bench.focus();
  };
  if (extract) fixes.append(control("extract", () => extract(range.start), "Extract this module to fix it"));
  const addFixes = async () => {
    if (extract) return;
    const own = (await offersAt(bench, range, "quickfix")).filter(({ action }) =>
      isFixOf(action, code, range.start),
    );
    fixes.replaceChildren(
      ...own.map((offer) => control("fix", () => attempt(() => apply(bench, offer)), offer.action.title)),
    );
  };
  const select = () => {
    go(range.start);
    attempt(addFixes);
  };
  const heading = html("b", "", `${range.start.line + 1}: ${severityOf(finding)}[${String(code)}] `);
  const notes = relatedInformation.map(({ location: { range }, message }) =>
    control("note", () => go(range.start), `${range.start.line + 1}: ${message}`),
  );
  const message = control("message", select, heading, messageOf(finding));
  return { article: html("article", severityOf(finding), message, ...notes, fixes), addFixes };
}

function readOnlyNotice(bench: Workbench, kind: SourceKind, extract: Extract): HTMLElement[] {
  const why = whyReadOnly(kind);
  if (!why) return [];
  const label = kind.extractable > 1 ? "Extract the module at the cursor" : "Extract its module";
  const offer = kind.extractable > 0 ? [control("extract", () => extract(bench.cursor), label)] : [];
  return [html("p", "read-only", `${why} `, ...offer)];
}

/** Nothing of the last file stays while a new one is checked. */
export function showNewFile({ file: { fault } }: Workbench): void {
  elements.findings.replaceChildren(
    fault
      ? html("article", "error", html("b", "", `error[${fault.rule}] `), fault.message)
      : html("p", "", "Checking…"),
  );
}

export async function showFindings(bench: Workbench, extract: Extract): Promise<void> {
  if (bench.file.fault) return;
  const { text, uri, findings } = bench;
  const kind = await kindOfText(bench);
  if (text !== bench.text || uri !== bench.uri || findings !== bench.findings) return;
  const needsExtracting = kind.whyReadOnly !== null && kind.extractable > 1;
  const gravestFirst = findings.toSorted((a, b) => (a.severity ?? 1) - (b.severity ?? 1));
  const entries = gravestFirst
    .slice(0, mostListed)
    .map((finding) => entry(bench, finding, needsExtracting ? extract : undefined));
  elements.findings.replaceChildren(
    ...readOnlyNotice(bench, kind, extract),
    ...entries.map(({ article }) => article),
  );
  const more = findings.length - entries.length;
  if (more > 0) elements.findings.append(html("p", "", `And ${more} more, which are marked in the text.`));
  if (findings.length === 0) {
    const nothing = `There is no SPIR-V in ${bench.file.name || "this text"}, so nothing was checked.`;
    elements.findings.append(html("p", "", kind.hasAssembly ? "No findings." : nothing));
  }

  for (const { article, addFixes } of entries.slice(0, mostWithFixes)) {
    // An edit makes the server drop the search, and brings new findings.
    if (article.isConnected && text === bench.text) await addFixes().catch(() => undefined);
  }
}
