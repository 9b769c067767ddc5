import { escapeHtml } from "./escape";

export interface PageResources {
  cspSource: string;
  script: string;
  worker: string;
  style: string;
}

const edgeLegend = [
  ["internal", "branch"],
  ["merge", "to merge"],
  ["break", "break"],
  ["continue", "continue"],
  ["back-edge", "back edge"],
  ["fallthrough", "fallthrough"],
  ["illegal", "illegal"],
  ["declared-merge", "declared merge"],
  ["declared-continue", "declared continue"],
] as const;

const blockLegend = [
  ["current", "cursor"],
  ["error", "error"],
  ["dead", "unreachable"],
  ["collapsed", "collapsed"],
] as const;

function legend(): string {
  const line = '<path d="M0 6H24"/>';
  const box = '<rect x="1" y="1" width="22" height="10" rx="3"/>';
  const entry = (only: string, classes: string, shape: string, text: string) =>
    `<li class="${only}"><svg class="${classes}" width="24" height="12">${shape}</svg>${text}</li>`;
  return [
    ...edgeLegend.map(([kind, text]) => entry("flow-only", `edge ${kind}`, line, text)),
    entry("dominators-only", "edge", line, "immediately dominates"),
    ...blockLegend.map(([state, text]) => entry("", `node ${state}`, box, text)),
  ].join("");
}

export function graphPage({ cspSource, script, worker, style }: PageResources): string {
  // A webview can only start a worker from a blob, and Graphviz is WebAssembly.
  const policy = [
    "default-src 'none'",
    `style-src ${cspSource}`,
    `script-src ${cspSource} 'wasm-unsafe-eval'`,
    `connect-src ${cspSource}`,
    "worker-src blob:",
  ].join("; ");
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${escapeHtml(policy)}">
  <link rel="stylesheet" href="${escapeHtml(style)}">
  <title>Control Flow Graph</title>
</head>
<body data-worker="${escapeHtml(worker)}">
  <header>
    <h1 id="function"></h1>
    <span id="summary"></span>
    <label><input id="dominators" type="checkbox">Dominator tree</label>
    <button id="zoom-out" aria-label="Zoom out">−</button>
    <button id="zoom-in" aria-label="Zoom in">+</button>
    <button id="fit">Fit</button>
  </header>
  <p id="notice" role="status"></p>
  <svg id="canvas"><g id="drawing"></g></svg>
  <ul id="legend" aria-label="Legend">${legend()}</ul>
  <script src="${escapeHtml(script)}"></script>
</body>
</html>`;
}
