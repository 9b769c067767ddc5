// The page's start in VS Code. No other file here knows of that.
import { defaultOptions } from "@spvflow/shared/graph/messages";
import type { PanelState, ThemeRequest, ToWebview } from "../src/panel/messages";
import { startPage } from "@spvflow/shared/page/start";

const vscode = acquireVsCodeApi<PanelState>();

function keep(change: PanelState): void {
  vscode.setState({ ...vscode.getState(), ...change });
}

const show = startPage({
  post: (message) => vscode.postMessage(message),
  options: { ...defaultOptions, ...vscode.getState()?.options },
  keepOptions: (options) => keep({ options }),
});

addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if (data.type === "place") {
    keep({ place: data.place });
  } else if (data.type === "colours") {
    document.body.style.cssText = "";
    for (const [name, colour] of Object.entries(data.colours))
      document.body.style.setProperty(`--${name}`, colour);
  } else {
    show(data);
  }
});

function askForColours(): void {
  vscode.postMessage({ type: "theme", id: document.body.dataset.vscodeThemeId ?? "" } satisfies ThemeRequest);
}
new MutationObserver(askForColours).observe(document.body, { attributeFilter: ["data-vscode-theme-id"] });
askForColours();
