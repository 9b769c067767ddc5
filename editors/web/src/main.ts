import { redo, undo } from "@codemirror/commands";
import { environments } from "@spvflow/shared/environments";
import { button, onSingleClick } from "@spvflow/shared/page/dom";
import { format, previewFixAll, previewStructurize } from "./actions";
import { elements } from "./elements";
import { examples } from "./examples";
import { onFileChosen, readFile } from "./files";
import { Playground } from "./playground";
import { saveBinary } from "./saving";
import { loadServer } from "./server";
import { attempt, say } from "./status";

function fillLists(): void {
  elements.examples.append(
    new Option("Examples…", ""),
    ...[...examples.keys()].map((title) => new Option(title)),
  );
  elements.environment.append(...environments.map((name) => new Option(name || "Any environment", name)));
}

function connectControls(playground: Playground): void {
  const { bench } = playground;
  elements.examples.onchange = () => {
    const sample = examples.get(elements.examples.value);
    // The empty one is for the person's own text.
    if (sample) playground.open(sample.text ? sample : { ...sample, environment: bench.chosenEnvironment });
  };
  elements.environment.onchange = () => bench.chooseEnvironment(elements.environment.value);
  const works = {
    "fix-all": () => previewFixAll(bench),
    structurize: () => previewStructurize(bench),
    format: () => format(bench),
    "save-binary": () => saveBinary(bench),
    share: () => playground.share(),
  };
  for (const [id, work] of Object.entries(works)) onSingleClick(button(id), () => attempt(work));
  button("forget-name").onclick = () => bench.forgetName();
  button("undo").onclick = () => undo(bench.view);
  // After an example or a file is chosen, the keyboard is still on its control.
  addEventListener("keydown", (event) => {
    const isOutside = event.target instanceof Element && !event.target.closest("#editor, dialog");
    if (!isOutside || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    (event.shiftKey ? redo : undo)(bench.view);
  });
}

async function main(): Promise<void> {
  say("Loading…");
  fillLists();
  const server = await loadServer();
  const playground = new Playground(server);
  connectControls(playground);
  onFileChosen((file) =>
    attempt(async () =>
      playground.open({ ...(await readFile(server, file)), environment: playground.bench.chosenEnvironment }),
    ),
  );
  addEventListener("hashchange", () => attempt(() => playground.followLink()));
  await playground.followLink();
}

attempt(main);
