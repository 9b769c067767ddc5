// Quick fixes, and the changes that are shown before they are made.
import { formatDocument } from "@codemirror/lsp-client";
import { Change, unifiedMergeView } from "@codemirror/merge";
import { EditorState, type ChangeSpec, type Text } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { CodeAction, Position, Range } from "vscode-languageserver-protocol";
import type { FunctionGraph, SourceKind, Structurized } from "@spvflow/shared/protocol";
import { button, html } from "@spvflow/shared/page/dom";
import { counted } from "@spvflow/shared/graph/lookup";
import { elements } from "./elements";
import { assembly } from "./language";
import type { Sample } from "./sample";
import { severityOf, type Workbench } from "./workbench";

/** An action holds only for the text that it was offered for. */
export interface Offer {
  action: CodeAction;
  text: Text;
}

export async function offersAt(bench: Workbench, range: Range, kind: string): Promise<Offer[]> {
  const { text, uri } = bench;
  const params = { textDocument: { uri }, range, context: { diagnostics: [], only: [kind] } };
  const actions = await bench.ask<CodeAction[] | null>("textDocument/codeAction", params);
  return (actions ?? []).map((action) => ({ action, text }));
}

function requireSameText(bench: Workbench, text: Text): void {
  if (text !== bench.text) throw new Error("The text has changed meanwhile. Try again.");
}

async function changesOf(bench: Workbench, offer: Offer): Promise<ChangeSpec[]> {
  const { edit } = offer.action.edit
    ? offer.action
    : await bench.ask<CodeAction>("codeAction/resolve", offer.action);
  requireSameText(bench, offer.text);
  return bench.changesOf(edit);
}

export async function apply(bench: Workbench, offer: Offer): Promise<void> {
  bench.view.dispatch({ changes: await changesOf(bench, offer) });
}

function preview(bench: Workbench, title: string, changes: ChangeSpec[], remarks: string[] = []): void {
  if (elements.preview.open) return;
  const { text } = bench;
  const changed = bench.view.state.changes(changes);
  // The edits themselves are a finer difference than one worked out from the two texts.
  const ranges: Change[] = [];
  changed.iterChangedRanges((...range) => ranges.push(new Change(...range)));
  const difference = new EditorView({
    parent: elements.difference,
    doc: changed.apply(text),
    extensions: [
      assembly,
      lineNumbers(),
      EditorState.readOnly.of(true),
      unifiedMergeView({
        original: text,
        mergeControls: false,
        highlightChanges: false,
        collapseUnchanged: {},
        diffConfig: { override: () => ranges },
      }),
    ],
  });
  elements.previewTitle.textContent = title;
  elements.remarks.replaceChildren(...remarks.map((remark) => html("li", "", remark)));
  elements.preview.addEventListener("close", () => difference.destroy(), { once: true });
  button("cancel").onclick = () => elements.preview.close();
  button("apply").onclick = () => {
    elements.preview.close();
    if (text === bench.text) bench.view.dispatch({ changes });
  };
  elements.preview.showModal();
}

export function kindOfText(bench: Workbench): Promise<SourceKind> {
  return bench.askAt("spvflow/source", bench.cursor);
}

/** Nothing if the text can be edited. */
export function whyReadOnly({ whyReadOnly, hasAssembly }: SourceKind): string | undefined {
  return hasAssembly && whyReadOnly ? `This text cannot be fixed here: ${whyReadOnly}.` : undefined;
}

async function requireEditable(bench: Workbench): Promise<void> {
  const kind = await kindOfText(bench);
  if (!kind.hasAssembly) throw new Error("There is no SPIR-V here to work on.");
  const why = whyReadOnly(kind);
  if (why) throw new Error(why + (kind.extractable > 0 ? " Extract its module first." : ""));
}

export async function moduleAt(bench: Workbench, position: Position): Promise<Sample> {
  const { text, environment } = bench;
  const module = await bench.askAt<string | null>("spvflow/moduleText", position);
  requireSameText(bench, text);
  if (module === null) throw new Error("There is no module here to extract.");
  return { name: "", environment, text: module };
}

export async function format(bench: Workbench): Promise<void> {
  await requireEditable(bench);
  formatDocument(bench.view);
}

export async function previewFixAll(bench: Workbench): Promise<void> {
  await requireEditable(bench);
  const [offer] = await offersAt(bench, { start: bench.cursor, end: bench.cursor }, "source.fixAll");
  const changes = offer ? await changesOf(bench, offer) : [];
  if (offer && changes.length > 0) {
    preview(bench, offer.action.title, changes);
    return;
  }
  const needsFix = bench.findings.some((finding) => severityOf(finding) !== "hint");
  throw new Error(
    needsFix
      ? "No fix here is sure enough to make unasked. Each finding lists the fixes that it has."
      : "There is nothing to fix: this text has no errors or warnings.",
  );
}

export async function previewStructurize(bench: Workbench): Promise<void> {
  await requireEditable(bench);
  const { text, cursor } = bench;
  const { edits, functions, remarks } = await bench.askAt<Structurized>("spvflow/structurize", cursor);
  requireSameText(bench, text);
  const sentences = remarks.map(({ message }) => `${message}.`);
  if (edits.length > 0) {
    preview(bench, `Structurize ${counted(functions, "function")}`, bench.changesOfEdits(edits), sentences);
    return;
  }
  const [first, ...others] = sentences;
  if (first)
    throw new Error(
      first +
        (others.length > 0
          ? ` So ${others.length > 1 ? "are" : "is"} ${counted(others.length, "other")}.`
          : ""),
    );
  const graph = await bench.askAt<FunctionGraph | null>("spvflow/graph", cursor);
  if (!graph) throw new Error("There is no function to structurize.");
  throw new Error(`${graph.functions.length > 1 ? "Every function" : graph.function} is structured already.`);
}
