import { undoDepth } from "@codemirror/commands";
import { button, html } from "@spvflow/shared/page/dom";
import type { WasmServer } from "@spvflow/shared/wasm/wasmServer";
import type { Position } from "vscode-languageserver-protocol";
import { moduleAt } from "./actions";
import { startAutosave } from "./autosave";
import { elements } from "./elements";
import { firstExample, titleOfExample } from "./examples";
import { showFindings, showNewFile } from "./findings";
import { FrameHost } from "./graphHost";
import { linkTo, readLink } from "./link";
import type { Sample, Sight } from "./sample";
import { connect } from "./server";
import { attempt, say } from "./status";
import { loadWork } from "./storage";
import { Workbench, type Watcher } from "./workbench";

/** Keeps the editor, the findings, the graph, the address and the browser's storage in step. */
export class Playground implements Watcher {
  readonly bench: Workbench;
  private readonly graph: FrameHost;
  private displaced: Sample | undefined;
  private hasStopped = false;
  /** None until the kept work is back, so that merely opening the page overwrites no other tab's. */
  private readonly saveSoon: (() => void) | undefined;

  constructor(server: WasmServer) {
    const transport = connect(server, (error) => this.onServerFailure(error));
    const bench = (this.bench = new Workbench(elements.editor, transport, this));
    this.graph = new FrameHost(elements.graph, bench, () => this.keep());
    const work = loadWork();
    this.displaced = work?.displaced;
    bench.chosenEnvironment = work?.chosenEnvironment ?? "";
    if (work?.displaced) bench.open(work.displaced);
    bench.open(work?.sample ?? firstExample);
    if (work) this.look(work.sight);
    this.saveSoon = startAutosave(() => ({
      sample: bench.sample,
      sight: this.sight,
      chosenEnvironment: bench.chosenEnvironment,
      displaced: this.displaced,
    }));
  }

  /** In place of the text, which Undo brings back. */
  open(sample: Sample): void {
    const last = this.bench.sample;
    if (
      !sample.fault &&
      (["text", "name", "environment"] as const).every((part) => last[part] === sample[part])
    )
      return;
    const isOwn = titleOfExample(this.bench.text) === undefined;
    if (isOwn) this.displaced = last;
    this.bench.open(sample);
    if (isOwn) say("Undo brings back the text that was here.");
  }

  async followLink(): Promise<void> {
    const { href, hash } = location;
    const link = await readLink(hash);
    if (!link) return;
    this.open(link.sample);
    this.look(link.sight);
    history.replaceState(null, "", href);
  }

  async share(): Promise<void> {
    const link = await linkTo(this.bench.sample, this.sight);
    history.replaceState(null, "", link);
    // A page that is not served securely has no clipboard.
    say("The link is in the address bar.");
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(link).then(
      () => say("The link is copied. It holds the text itself."),
      () => undefined,
    );
  }

  onDiagnostics(): void {
    this.graph.presenter.refresh();
    const extract = (position: Position) =>
      attempt(async () => this.open(await moduleAt(this.bench, position)));
    // Only a newer text makes the server drop a request, and that brings new findings.
    showFindings(this.bench, extract).catch(() => undefined);
  }

  onNewFile(): void {
    say("");
    if (!this.hasStopped) showNewFile(this.bench);
  }

  onChange(): void {
    const { file, environment, text, view } = this.bench;
    this.graph.presenter.textChanged();
    elements.examples.value = (text.length > 0 ? titleOfExample(text) : undefined) ?? "";
    elements.environment.value = environment;
    elements.name.textContent = file.name;
    elements.named.hidden = !file.name;
    button("undo").disabled = undoDepth(view.state) === 0;
    this.keep();
  }

  onCursor(): void {
    this.graph.followCursor();
  }

  private onServerFailure({ message }: Error): void {
    this.hasStopped = true;
    const notice = `spvflow has stopped, and checks nothing: ${message}. Reload the page to start it again.`;
    elements.findings.replaceChildren(html("article", "error", notice));
    this.graph.post({ type: "notice", text: notice });
  }

  private get sight(): Sight {
    return { graph: this.graph.options, line: this.bench.cursor.line };
  }

  private look({ graph, line }: Sight): void {
    this.graph.choose(graph);
    this.bench.moveCursor({ line, character: 0 });
  }

  private keep(): void {
    if (!this.saveSoon) return;
    this.saveSoon();
    // A link in the address is now of older work, which a reload would bring back.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  }
}
