import { instance } from "@viz-js/viz";
import assert from "node:assert/strict";
import { test } from "node:test";
import { collapse } from "../../src/graph/collapse";
import { diagram } from "../../src/graph/diagram";
import { allFrames, draw } from "../../src/graph/drawing";
import { buildHierarchy } from "../../src/graph/hierarchy";
import { at } from "../../src/graph/lookup";
import { place } from "../../src/graph/placement";
import {
  chain,
  drawn,
  graphOf,
  measure,
  nestedSelections,
  randomTree,
  smallLoop,
  times,
  wideSwitch,
} from "./graphs";

const viz = await instance();

test("a function within the budget keeps every block, in nested frames", () => {
  const drawing = drawn(smallLoop, { budget: 5 });
  assert.equal(drawing.nodes.length, 5);
  assert.deepEqual(
    allFrames(drawing).map(({ kind, nodes, frames }) => [kind, nodes, frames.length]),
    [
      ["loop", [1], 1],
      ["continue", [2], 0],
    ],
  );
});

test("a collapsed construct is named, counted, red if a block inside has an error, and hides its edges", () => {
  const { nodes, arrows } = drawn(smallLoop, { budget: 4 });
  const { title, rows, states } = at(nodes, 1);
  assert.deepEqual(
    [title, rows[0]?.words[0]?.[0], states],
    ["loop %header", "2 blocks", ["error", "collapsed"]],
  );
  assert.deepEqual(
    arrows.map(({ kind }) => kind),
    ["entry", "break", "declared-merge", "internal"],
  );
});

test("a construct without blocks draws nothing", () => {
  assert.deepEqual(drawn(graphOf([{}], [{ kind: "case", first: 0, header: 0, parent: null }])).frames, []);
});

const large = {
  "15,000 cases side by side": wideSwitch(15_000),
  "15,000 blocks in a row": chain(15_000),
  "selections nested 7,500 deep": nestedSelections(7_500),
};

for (const [name, graph] of Object.entries(large)) {
  test(`${name}: few nodes hold each block once, the focus alone, and Graphviz places them`, () => {
    const budget = 60;
    const count = graph.blocks.length;
    for (const structure of ["flow", "dominators"] as const) {
      const hierarchy = buildHierarchy(graph, structure);
      for (const focus of [0, 7_499, count - 1]) {
        const view = collapse(hierarchy, focus, budget);
        assert.ok(view.nodes.length <= budget + 2);
        assert.deepEqual(at(view.nodes, at(view.nodeOf, focus)).blocks, [focus]);
        assert.deepEqual(
          view.nodes.flatMap(({ blocks }) => blocks).sort((a, b) => a - b),
          times(count, (block) => block),
        );
        const placement = place(viz, diagram(draw(graph, [view], new Map()), measure));
        assert.equal(placement.nodes.length, view.nodes.length);
      }
    }
  });
}

test("however it is collapsed, a dominator tree is a tree that keeps every edge between its nodes", () => {
  for (const seed of times(40, (index) => index + 1)) {
    const graph = randomTree(600, seed);
    for (const structure of ["dominators", "post-dominators"] as const) {
      const view = collapse(buildHierarchy(graph, structure), (seed * 97) % 600, seed % 2 ? 15 : 60);
      const { arrows } = draw(graph, [view], new Map());
      assert.equal(arrows.length, view.nodes.length - 1);
      const reached = [at(view.nodeOf, structure === "dominators" ? 0 : 599)];
      for (const node of reached)
        reached.push(...arrows.filter(({ from }) => from === node).map(({ to }) => to));
      assert.equal(new Set(reached).size, view.nodes.length);
      graph.blocks.forEach(({ idom, ipdom }, block) => {
        const parent = view.nodeOf[(structure === "dominators" ? idom : ipdom) ?? block];
        const node = view.nodeOf[block];
        assert.ok(parent === node || arrows.some(({ from, to }) => from === parent && to === node));
      });
    }
  }
});

test("a deep tree that fits is drawn whole", () => {
  assert.equal(collapse(buildHierarchy(chain(300), "dominators"), 200, 400).nodes.length, 300);
});
