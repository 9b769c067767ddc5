import { dotOf } from "../graph/dot";
import { modes, type Options, type Step } from "../graph/messages";
import { button } from "./dom";
import { elements } from "./elements";
import type { PageHost, Post } from "./pageHost";
import type { Painter } from "./painter";
import { standaloneSvg } from "./standalone";
import type { Viewport } from "./viewport";

const zoomStep = 1.3;

/** As if a person had chosen them. */
export function chooseOptions({ mode, instructions, divergence }: Options): void {
  elements.mode.value = mode;
  elements.instructions.checked = instructions;
  elements.divergence.checked = divergence;
  elements.mode.dispatchEvent(new Event("change"));
}

function connectOptions(host: PageHost, painter: Painter): void {
  const { mode, instructions, divergence, showLegend, legend } = elements;
  const send = () => {
    const options = {
      mode: modes.find((one) => one === mode.value) ?? "flow",
      instructions: instructions.checked,
      divergence: divergence.checked,
    };
    instructions.disabled = options.mode !== "flow";
    document.body.classList.toggle("shows-divergence", options.divergence);
    host.keepOptions(options);
    host.post({ type: "options", options });
  };
  mode.onchange = instructions.onchange = divergence.onchange = send;
  chooseOptions(host.options);
  showLegend.onchange = () => {
    legend.hidden = !showLegend.checked;
  };
  elements.function.onchange = () => {
    const position = painter.picture?.scene.functions[elements.function.selectedIndex]?.position;
    host.post({ type: "go", position, focus: "graph" });
  };
}

function connectSearch(post: Post): void {
  const find = (step: Step) => post({ type: "find", text: elements.find.value.trim(), step });
  elements.find.oninput = () => find(1);
  elements.find.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter") find(shiftKey ? -1 : 1);
  };
  elements.find.onblur = () => {
    elements.status.textContent = "";
  };
}

export function connectControls(host: PageHost, painter: Painter, viewport: Viewport): void {
  const { post } = host;
  const onActiveNode = (type: "collapse" | "expand") => () => {
    const key = painter.picture?.activeNode()?.key;
    if (key !== undefined) post({ type, key });
  };
  const clicks: Record<string, () => void> = {
    "previous-problem": () => post({ type: "problem", step: -1 }),
    "next-problem": () => post({ type: "problem", step: 1 }),
    collapse: onActiveNode("collapse"),
    expand: onActiveNode("expand"),
    "zoom-in": () => viewport.scaleBy(zoomStep),
    "zoom-out": () => viewport.scaleBy(1 / zoomStep),
    fit: () => viewport.fit(),
    help: () => elements.keys.toggleAttribute("hidden"),
    "save-svg": () => {
      if (painter.picture) post({ type: "save", extension: "svg", text: standaloneSvg(painter.picture) });
    },
    "save-dot": () => {
      if (!painter.picture) return;
      const { caption, drawing } = painter.picture.scene;
      const text = dotOf(caption, drawing, elements.divergence.checked ? "divergence" : "none");
      post({ type: "save", extension: "dot", text });
    },
  };
  for (const [id, click] of Object.entries(clicks)) button(id).onclick = click;
  // The first click has moved the cursor, and may have moved the block from under the mouse.
  elements.canvas.ondblclick = () => post({ type: "go", focus: "text" });
  connectOptions(host, painter);
  connectSearch(post);
}
