import { instance } from "@viz-js/viz";
import assert from "node:assert/strict";
import { test } from "node:test";
import { diagram } from "../../src/graph/diagram";
import { dotOf } from "../../src/graph/dot";
import { at } from "../../src/graph/lookup";
import { neighbour } from "../../src/graph/neighbour";
import { centreOf, place, union } from "../../src/graph/placement";
import { bodyRows, textOf } from "../../src/graph/rows";
import type { BlockLine, FunctionGraph, Problem, Word } from "../../src/protocol";
import { drawn, graphOf, measure, smallLoop, times, wideSwitch } from "./graphs";

const viz = await instance();

/** The text of the exported DOT once Graphviz has drawn it, as a browser would read it. */
function textsOf(graph: FunctionGraph, caption = "caption"): string[] {
  const named: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };
  const svg = viz.renderString(dotOf(caption, drawn(graph), "none"), { format: "svg" });
  return [...svg.matchAll(/<text[^>]*>([^<]*)<\/text>/g)].map(([, text = ""]) =>
    text.replace(/&#?(\w+);/g, (_, name: string) => named[name] ?? String.fromCodePoint(Number(name))),
  );
}

test("a loop's header stays on top, its frame holds its blocks, and each arrow ends at its target", () => {
  const drawing = drawn(smallLoop);
  const { nodes, frames, arrows } = place(viz, diagram(drawing, measure));
  const [header, latch] = [at(nodes, 1), at(nodes, 2)];
  assert.ok(header.y + header.height < latch.y);
  const loop = frames[0] ?? assert.fail();
  assert.ok(union(loop, union(header, latch)).height < loop.height + 1);
  drawing.arrows.forEach(({ to }, index) => {
    const { tip, points } = arrows[index] ?? assert.fail();
    const [target, end] = [at(nodes, to), at(points, points.length - 1)];
    assert.ok(Math.abs(tip.x - centreOf(target).x) < target.width / 2 + 3);
    assert.ok(Math.abs(tip.y - centreOf(target).y) < target.height / 2 + 3);
    assert.ok(Math.hypot(tip.x - end.x, tip.y - end.y) < 12);
  });
});

test("arrow keys follow branches up and down, and cross a rank sideways", () => {
  const drawing = drawn(wideSwitch(3));
  const { nodes } = place(viz, diagram(drawing, measure));
  const [left = 0, middle = 0, right = 0] = [1, 2, 3].sort((a, b) => at(nodes, a).x - at(nodes, b).x);
  const step = neighbour.bind(null, nodes, drawing.arrows);
  assert.deepEqual(
    [
      step(0, "down"),
      step(middle, "left"),
      step(middle, "right"),
      step(left, "down"),
      step(right, "up"),
      step(0, "up"),
    ],
    [middle, left, right, 4, 0, undefined],
  );
});

test("blocks are marked as dead, faulty or divergent, and by their way out", () => {
  assert.deepEqual(
    drawn(smallLoop).nodes.map(({ states }) => states.join()),
    ["", "", "error", "", "dead"],
  );
  const graph = graphOf([
    { uniform: true, exit: "return" },
    { uniform: false, exit: "kill" },
    { exit: "unknown" },
  ]);
  assert.deepEqual(
    drawn(graph).nodes.map(({ states, mark }) => [states.join(), mark]),
    [
      ["", "return"],
      ["divergent", "kill"],
      ["", undefined],
    ],
  );
});

test("a divergent block has a row for the invocations that run it, and any other a tooltip", () => {
  const { nodes } = drawn(
    graphOf([
      { uniform: true, invocations: "all 64" },
      { uniform: false, invocations: "0 to 15 of 64" },
    ]),
  );
  assert.deepEqual(
    nodes.map(({ rows, tooltip }) => [JSON.stringify(rows).includes("64"), tooltip.includes("64")]),
    [
      [false, true],
      [true, true],
    ],
  );
});

test("the trees have an edge from each immediate dominator or post-dominator, and no frames", () => {
  for (const [structure, edges] of [
    ["dominators", "0>1 1>2 1>3"],
    ["post-dominators", "1>0 3>1 1>2"],
  ] as const) {
    const { nodes, arrows, frames } = drawn(smallLoop, { structure });
    const block = (node: number) => smallLoop.blocks.findIndex(({ id }) => id === at(nodes, node).title);
    assert.equal(arrows.map(({ from, to }) => `${block(from)}>${block(to)}`).join(" "), edges);
    assert.deepEqual(frames, []);
  }
});

test("a message is wrapped below its instruction, and a long instruction is cut", () => {
  const line = (number: number, words: Word[], omittedBefore = 0): BlockLine => ({
    position: { line: number, character: 0 },
    words,
    hasError: number === 1,
    omittedBefore,
  });
  const start = { line: 1, character: 5 };
  const error = { message: "word ".repeat(10).trim(), range: { start, end: start } } as Problem;
  const mask: Word[] = [
    ["OpLoad", "opcode"],
    ["Volatile", "enumerant"],
    ["|", "plain"],
    ["Aligned", "enumerant"],
  ];
  const rows = bodyRows(
    [
      line(1, mask),
      line(
        9,
        times<Word>(20, () => ["%long", "label"]),
        7,
      ),
    ],
    [error],
  );
  assert.deepEqual(rows.map(textOf), [
    "OpLoad Volatile|Aligned",
    "word ".repeat(9).trim(),
    "word",
    "… 7 more instructions",
    `${"%long ".repeat(10)}%lo…`,
  ]);
});

test("users' text stays text in DOT", () => {
  for (const id of ['%a"b', "%<b>x</b>", "%&amp;", "%a\\N\\G\\n\\", "%{a|b}", "%é→😀", "%]]>--'"]) {
    const graph = graphOf(
      [{ id, construct: 0, roles: [`merge of ${id}`] }],
      [{ kind: "loop", first: 0, header: 0, parent: null }],
      [{ from: 0, to: 0, labels: [id] }],
    );
    assert.deepEqual(textsOf(graph, id), [id, "loop", id, `merge of ${id}`, id]);
  }
});

test("control characters are replaced and long ids are cut", () => {
  const graph = graphOf([{ id: "%a\u0001b\u202E" }, { id: `%${"x".repeat(100_000)}` }]);
  assert.deepEqual(textsOf(graph).slice(1), ["%a\uFFFDb\uFFFD", `%${"x".repeat(38)}…`]);
});
