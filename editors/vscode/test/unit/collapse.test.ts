import { instance } from "@viz-js/viz";
import assert from "node:assert/strict";
import { test } from "node:test";
import { collapse } from "../../src/graph/collapse";
import { describeNode } from "../../src/graph/describe";
import { diagram } from "../../src/graph/diagram";
import { at } from "../../src/graph/lookup";
import { chain, graphOf, nestedSelections, smallLoop, times, wideSwitch } from "./graphs";

const viz = await instance();

test("a function within the budget keeps every block, in nested boxes", () => {
  const view = collapse(smallLoop, 0, 5);
  assert.deepEqual(view.nodeOf, [0, 1, 2, 3, 4]);
  assert.deepEqual(view.outermost, {
    nodes: [0, 3, 4],
    boxes: [
      {
        construct: smallLoop.constructs[0],
        nodes: [1],
        boxes: [{ construct: smallLoop.constructs[1], nodes: [2], boxes: [] }],
      },
    ],
  });
});

test("a collapsed construct is named, counted, and red if a block inside has an error", () => {
  const view = collapse(smallLoop, 0, 4);
  const { title, details, classes } = describeNode(smallLoop, at(view.nodes, 1));
  assert.deepEqual([title, details, classes], ["loop %header", ["2 blocks"], ["error", "collapsed"]]);
});

test("a construct without blocks draws nothing", () => {
  const graph = graphOf([{}], [{ kind: "case", first: 0, header: 0, parent: null }]);
  assert.deepEqual(collapse(graph, 0, 10).outermost, { nodes: [0], boxes: [] });
});

const large = {
  "15,000 cases side by side": wideSwitch(15_000),
  "15,000 blocks in a row": chain(15_000),
  "selections nested 7,500 deep": nestedSelections(7_500),
};

for (const [name, graph] of Object.entries(large)) {
  test(`${name}: few nodes hold each block once, the focus alone, and Graphviz draws them`, () => {
    const budget = 60;
    const count = graph.blocks.length;
    for (const focus of [0, 7_499, count - 1]) {
      const view = collapse(graph, focus, budget);
      assert.ok(view.nodes.length <= budget + 2);
      assert.deepEqual(at(view.nodes, at(view.nodeOf, focus)).blocks, [focus]);
      assert.deepEqual(
        view.nodes.flatMap(({ blocks }) => blocks).sort((a, b) => a - b),
        times(count, (block) => block),
      );
      assert.deepEqual(viz.render(diagram(graph, view, "flow")).errors, []);
    }
  });
}
