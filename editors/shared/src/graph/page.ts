import { escapeHtml } from "./escape";

const edgeLegend = [
  ["tree", "parent to child"],
  ["merge", "to merge"],
  ["break", "break"],
  ["continue", "continue"],
  ["back-edge", "back edge"],
  ["fallthrough", "fallthrough"],
  ["declared-merge", "declared merge"],
  ["declared-continue", "declared continue"],
  ["error", "error"],
] as const;

const blockLegend = [
  ["current", "selected"],
  ["dominating", "dominates it"],
  ["dominated", "dominated by it"],
  ["error", "error"],
  ["warning", "warning"],
  ["dead", "never reached"],
  ["divergent", "may be divergent"],
  ["collapsed", "collapsed"],
] as const;

const keys = [
  ["Arrows", "Select the block that way; with Shift, pan"],
  ["Tab, Space", "Step through the blocks, select one"],
  ["Enter", "Go to the block's text, or expand it"],
  ["Esc", "Back to the graph, then to the text"],
  ["N, P", "Next and previous error"],
  [".", "The error's fixes"],
  ["/", "Find an id"],
  ["F", "Choose a function"],
  ["V", "Next view"],
  ["I, D, L", "Instructions, divergence, legend"],
  ["C, E", "Collapse, expand; Shift+E undoes every collapse"],
  ["+, −, 0", "Zoom in, zoom out, fit"],
  ["S, T", "Save as SVG, as DOT"],
  ["?", "This list"],
] as const;

function legend(): string {
  const line = '<path class="line" d="M0 7H24"/>';
  const size = 'x="1.5" y="1.5" width="21" height="11" rx="3"';
  const box =
    ["body", "band", "hatch", "outline"].map((layer) => `<rect class="${layer}" ${size}/>`).join("") +
    '<path class="sign up" d="M8 10h8l-4-6z"/><path class="sign down" d="M8 4h8l-4 6z"/>';
  const entry = (classes: string[], shape: string, text: string) =>
    `<li hidden data-of=".${classes.join(".")}">` +
    `<svg class="${classes.join(" ")}" width="24" height="14">${shape}</svg><span>${text}</span></li>`;
  return [
    ...edgeLegend.map(([kind, text]) => entry(["edge", kind], line, text)),
    ...blockLegend.map(([state, text]) => entry(["node", state], box, text)),
  ].join("");
}

function button(id: string, text: string, name: string, key: string): string {
  return `<button id="${id}" aria-label="${name}" title="${name} (${key})">${text}</button>`;
}

function keyHint(key: string): string {
  return `<kbd aria-hidden="true">${key}</kbd>`;
}

function checkbox(id: string, name: string, explanation: string, key: string): string {
  return `<label title="${explanation}"><input id="${id}" type="checkbox">${name}${keyHint(key)}</label>`;
}

function menuItem(id: string, name: string, key: string): string {
  return `<button id="${id}" popovertarget="menu" popovertargetaction="hide">${name}${keyHint(key)}</button>`;
}

/** `address` says where a file of the page's bundle is served. */
export function graphPage(cspSource: string, address = (name: string) => name): string {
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
  <link rel="stylesheet" href="${escapeHtml(address("graph.css"))}">
  <title>Control Flow Graph</title>
</head>
<body data-worker="${escapeHtml(address("layout.js"))}">
  <header>
    <select id="function" aria-label="Function" title="Function (F)"></select>
    <select id="mode" aria-label="View" title="View (V)">
      <option value="flow">Control flow</option>
      <option value="dominators">Dominators</option>
      <option value="post-dominators">Post-dominators</option>
      <option value="both trees">Both trees</option>
    </select>
    <input id="find" type="text" placeholder="Find id" aria-label="Find id" title="Find id (/)" spellcheck="false">
    <span id="problems" class="group">
      <span id="tally" role="status"></span>
      ${button("previous-problem", "↑", "Previous error", "P")}
      ${button("next-problem", "↓", "Next error", "N")}
    </span>
    <button id="more" popovertarget="menu" aria-label="More" title="More: legend, collapse, save, keys">⋯</button>
    <div id="menu" popover>
      ${checkbox("instructions", "Instructions", "Show instructions, or labels only", "I")}
      ${checkbox("divergence", "Divergence", "Shade the blocks that not all invocations run together", "D")}
      ${checkbox("show-legend", "Legend", "Explain the lines and colours", "L")}
      ${menuItem("collapse", "Collapse", "C")}
      ${menuItem("expand", "Expand", "E")}
      ${menuItem("save-svg", "Save as SVG", "S")}
      ${menuItem("save-dot", "Save as DOT", "T")}
      ${menuItem("help", "Keys", "?")}
    </div>
  </header>
  <main>
    <div id="zoom" class="group">
      ${button("zoom-out", "−", "Zoom out", "-")}
      ${button("zoom-in", "+", "Zoom in", "+")}
      ${button("fit", "Fit", "Fit", "0")}
    </div>
    <p id="summary"></p>
    <p id="stale" role="status" hidden>Out of date: waiting for the new graph</p>
    <section id="cards" aria-label="Problem" aria-live="polite"></section>
    <div id="canvas" role="group" aria-label="Graph" tabindex="-1">
      <svg id="definitions" aria-hidden="true">
        <defs id="patterns">
          <pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
            <rect width="3" height="8"/>
          </pattern>
        </defs>
      </svg>
    </div>
    <p id="notice" role="status">Drawing…</p>
    <p id="status" role="status"></p>
    <dl id="keys" hidden>${keys.map(([key, does]) => `<dt>${key}</dt><dd>${does}</dd>`).join("")}</dl>
  </main>
  <ul id="legend" aria-label="Legend" hidden>${legend()}</ul>
  <script src="${escapeHtml(address("graph.js"))}"></script>
</body>
</html>`;
}
