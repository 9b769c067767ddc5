// Quick fixes, and the changes that are shown before they are made.
import { Change, unifiedMergeView } from "@codemirror/merge";
import { EditorState, type ChangeSpec, type Text } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { CodeAction, Range } from "vscode-languageserver-protocol";
import type { FunctionGraph } from "@spvflow/shared/protocol";
import { button } from "@spvflow/shared/page/dom";
import { elements } from "./elements";
import { assembly } from "./language";
import type { Workbench } from "./workbench";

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

function requireSameText(bench: Workbench, { text }: Offer): void {
  if (text !== bench.text) throw new Error("The text has changed meanwhile. Try again.");
}

async function changesOf(bench: Workbench, offer: Offer): Promise<ChangeSpec[]> {
  const { edit } = offer.action.edit
    ? offer.action
    : await bench.ask<CodeAction>("codeAction/resolve", offer.action);
  requireSameText(bench, offer);
  return bench.changesOf(edit);
}

export async function apply(bench: Workbench, offer: Offer): Promise<void> {
  bench.view.dispatch({ changes: await changesOf(bench, offer) });
}

async function preview(bench: Workbench, offer: Offer | undefined, ifNothing: string): Promise<void> {
  const changes = offer ? await changesOf(bench, offer) : [];
  if (!offer || changes.length === 0) throw new Error(ifNothing);
  const changed = bench.view.state.changes(changes);
  // The edits themselves are a finer difference than one worked out from the two texts.
  const ranges: Change[] = [];
  changed.iterChangedRanges((...range) => ranges.push(new Change(...range)));
  const difference = new EditorView({
    parent: elements.difference,
    doc: changed.apply(offer.text),
    extensions: [
      assembly,
      lineNumbers(),
      EditorState.readOnly.of(true),
      unifiedMergeView({
        original: offer.text,
        mergeControls: false,
        highlightChanges: false,
        collapseUnchanged: {},
        diffConfig: { override: () => ranges },
      }),
    ],
  });
  elements.previewTitle.textContent = offer.action.title;
  elements.preview.addEventListener("close", () => difference.destroy(), { once: true });
  button("cancel").onclick = () => elements.preview.close();
  button("apply").onclick = () => {
    elements.preview.close();
    if (offer.text === bench.text) bench.view.dispatch({ changes });
  };
  elements.preview.showModal();
}

export async function previewFixAll(bench: Workbench): Promise<void> {
  const [offer] = await offersAt(bench, { start: bench.cursor, end: bench.cursor }, "source.fixAll");
  await preview(
    bench,
    offer,
    "No fix here is sure enough to make unasked. Choose among those of each finding.",
  );
}

/** Of the function that the graph shows: the one at the cursor, or the nearest. */
export async function previewStructurize(bench: Workbench): Promise<void> {
  const place = { textDocument: { uri: bench.uri }, position: bench.cursor };
  const graph = await bench.ask<FunctionGraph | null>("spvflow/graph", place);
  if (!graph) throw new Error("There is no function to structurize.");
  const [offer] = await offersAt(bench, graph.range, "source.structurize");
  await preview(bench, offer, offer ? `${graph.function} is structured already.` : "This text is read-only.");
}
