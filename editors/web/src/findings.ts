import type { Diagnostic, Position } from "vscode-languageserver-protocol";
import { isFixOf } from "@spvflow/shared/graph/fixes";
import { apply, offersAt } from "./actions";
import { html } from "@spvflow/shared/page/dom";
import { elements } from "./elements";
import { attempt } from "./status";
import { messageOf, severityOf, type Workbench } from "./workbench";

const mostListed = 100;
/** Each fix is tried before it is offered. Later findings get theirs when they are clicked. */
const mostWithFixes = 10;

function control(className: string, onClick: () => void, ...label: (Node | string)[]): HTMLElement {
  const made = html("button", className, ...label);
  made.onclick = onClick;
  return made;
}

function entry(
  bench: Workbench,
  finding: Diagnostic,
): { article: HTMLElement; addFixes: () => Promise<void> } {
  const { code, range, relatedInformation = [] } = finding;
  const fixes = html("div", "");
  const go = (position: Position) => {
    bench.moveCursor(position);
    bench.view.focus();
  };
  const addFixes = async () => {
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

export async function showFindings(bench: Workbench, findings: Diagnostic[]): Promise<void> {
  const gravestFirst = findings.toSorted((a, b) => (a.severity ?? 1) - (b.severity ?? 1));
  const entries = gravestFirst.slice(0, mostListed).map((finding) => entry(bench, finding));
  elements.findings.replaceChildren(...entries.map(({ article }) => article));
  const more = findings.length - entries.length;
  if (more > 0) elements.findings.append(html("p", "", `And ${more} more, which are marked in the text.`));
  if (findings.length === 0) elements.findings.append(html("p", "", "No findings."));

  const { text } = bench;
  for (const { article, addFixes } of entries.slice(0, mostWithFixes)) {
    // An edit makes the server drop the search, and brings new findings.
    if (article.isConnected && text === bench.text) await addFixes().catch(() => undefined);
  }
}
