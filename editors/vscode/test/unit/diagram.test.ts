import { instance } from "@viz-js/viz";
import assert from "node:assert/strict";
import { test } from "node:test";
import { collapse } from "../../src/graph/collapse";
import { diagram, type Mode } from "../../src/graph/diagram";
import type { FunctionGraph } from "../../src/protocol";
import { graphOf, smallLoop } from "./graphs";

const viz = await instance();

function whole(graph: FunctionGraph, mode: Mode = "flow") {
  return diagram(graph, collapse(graph, 0, Infinity), mode);
}

function arrows(input: ReturnType<typeof diagram>) {
  return input.edges?.map(({ tail, head, attributes }) => [tail, head, attributes?.class, attributes?.dir]);
}

/** The text of the drawing, as a browser would read it. */
function textsOf(graph: FunctionGraph): string[] {
  const named: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };
  const svg = viz.renderString(whole(graph), { format: "svg" });
  return [...svg.matchAll(/<text[^>]*>([^<]*)<\/text>/g)].map(([, text = ""]) =>
    text.replace(/&#?(\w+);/g, (_, name: string) => named[name] ?? String.fromCodePoint(Number(name))),
  );
}

test("edges carry their kind, and a back edge is laid out from its header", () => {
  assert.deepEqual(arrows(whole(smallLoop)), [
    ["node-0", "node-1", "entry", "forward"],
    ["node-1", "node-2", "continue", "forward"],
    ["node-1", "node-3", "break", "forward"],
    ["node-1", "node-3", "declared-merge", "forward"],
    ["node-1", "node-2", "back-edge", "back"],
    ["node-4", "node-3", "internal dead", "forward"],
  ]);
});

test("dead blocks and blocks with errors are marked", () => {
  assert.deepEqual(
    whole(smallLoop).nodes?.map(({ attributes }) => attributes?.class),
    ["", "", "error", "", "dead"],
  );
});

test("the dominator tree has an edge from each immediate dominator and no boxes", () => {
  const tree = whole(smallLoop, "dominators");
  assert.deepEqual(
    tree.edges?.map(({ tail, head }) => `${tail} ${head}`),
    ["node-0 node-1", "node-1 node-2", "node-1 node-3"],
  );
  assert.deepEqual(tree.subgraphs, []);
});

test("edges inside a collapsed construct disappear", () => {
  assert.deepEqual(
    arrows(diagram(smallLoop, collapse(smallLoop, 0, 4), "flow"))?.map(([, , kind]) => kind),
    ["entry", "break", "declared-merge", "internal dead"],
  );
});

test("ids stay text in blocks and roles", () => {
  for (const id of ['%a"b', "%<b>x</b>", "%&amp;", "%a\\N\\G\\n\\", "%{a|b}", "%é→😀", "%]]>--'"]) {
    const graph = graphOf(
      [{ id, construct: 0, roles: [`merge of ${id}`] }],
      [{ kind: "loop", first: 0, header: 0, parent: null }],
    );
    assert.deepEqual(textsOf(graph), ["loop", id, `merge of ${id}`]);
  }
});

test("control characters are replaced and long ids are cut", () => {
  const graph = graphOf([{ id: "%a\u0001b" }, { id: `%${"x".repeat(100_000)}` }]);
  assert.deepEqual(textsOf(graph), ["%a\uFFFDb", `%${"x".repeat(36)}...`]);
});
