import { formatDocument } from "@codemirror/lsp-client";
import { isBinary } from "@spvflow/shared/binary";
import { environments } from "@spvflow/shared/environments";
import type { WasmServer } from "@spvflow/shared/wasm/wasmServer";
import { previewFixAll, previewStructurize } from "./actions";
import { button } from "@spvflow/shared/page/dom";
import { elements } from "./elements";
import { examples, firstExample } from "./examples";
import { showFindings } from "./findings";
import { FrameHost } from "./graphHost";
import { linkTo, sampleIn, type Sample } from "./link";
import { connect, loadServer } from "./server";
import { attempt, say } from "./status";
import { Workbench } from "./workbench";

const mostFileBytes = 64 << 20;

function start(server: WasmServer): Workbench {
  const stopped = (error: Error) => say(`spvflow has stopped (${error.message}). Copy the link, and reload.`);
  const bench: Workbench = new Workbench(elements.editor, connect(server, stopped), {
    onDiagnostics(findings) {
      graph.presenter.refresh();
      void showFindings(bench, findings);
    },
    onTextChange: () => graph.presenter.textChanged(),
    onCursor: () => graph.followCursor(),
  });
  const graph = new FrameHost(elements.graph, bench);
  return bench;
}

function show(bench: Workbench, { name, environment, text }: Sample): void {
  elements.environment.value = environments.includes(environment) ? environment : "";
  bench.setEnvironment(elements.environment.value);
  bench.open(name, text);
}

async function readSample(server: WasmServer, file: File): Promise<Sample> {
  if (file.size > mostFileBytes) throw new Error(`${file.name} is larger than ${mostFileBytes >> 20} MiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const environment = elements.environment.value;
  if (!isBinary(bytes)) return { name: file.name, environment, text: new TextDecoder().decode(bytes) };
  return { name: `${file.name}.spvasm`, environment, text: await server.disassemble(bytes) };
}

async function share(bench: Workbench): Promise<void> {
  const link = await linkTo({
    name: bench.name,
    environment: elements.environment.value,
    text: bench.text.toString(),
  });
  history.replaceState(null, "", link);
  // A page that is not served securely has no clipboard.
  say("The link is in the address bar.");
  if (!isSecureContext) return;
  await navigator.clipboard.writeText(link).then(
    () => say("The link is copied. It holds the text itself."),
    () => undefined,
  );
}

function connectFiles(bench: Workbench, server: WasmServer): void {
  const open = (file: File | undefined) => {
    if (file) attempt(async () => show(bench, await readSample(server, file)));
  };
  button("open").onclick = () => elements.file.click();
  elements.file.onchange = () => {
    open(elements.file.files?.[0]);
    elements.file.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  // Before the editor gets it, which would insert a binary as text.
  const onDrop = (event: DragEvent) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    open(event.dataTransfer.files[0]);
  };
  addEventListener("drop", onDrop, { capture: true });
}

function connectControls(bench: Workbench): void {
  elements.examples.append(...["Examples…", ...examples.keys()].map((title) => new Option(title)));
  elements.examples.onchange = () => {
    const sample = examples.get(elements.examples.value);
    elements.examples.selectedIndex = 0;
    say("");
    if (sample) show(bench, sample);
  };
  elements.environment.append(...environments.map((name) => new Option(name || "Any environment", name)));
  elements.environment.onchange = () => bench.setEnvironment(elements.environment.value);
  button("fix-all").onclick = () => attempt(() => previewFixAll(bench));
  button("structurize").onclick = () => attempt(() => previewStructurize(bench));
  button("format").onclick = () => formatDocument(bench.view);
  button("share").onclick = () => attempt(() => share(bench));
}

async function main(): Promise<void> {
  say("Loading…");
  const server = await loadServer();
  say("");
  const bench = start(server);
  connectControls(bench);
  connectFiles(bench, server);
  const followLink = async () => {
    const sample = await sampleIn(location.hash);
    if (sample) show(bench, sample);
  };
  addEventListener("hashchange", () => attempt(followLink));
  show(bench, location.hash.includes("text=") ? { name: "pasted", environment: "", text: "" } : firstExample);
  await followLink();
}

attempt(main);
