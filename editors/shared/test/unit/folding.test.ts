import assert from "node:assert/strict";
import { test } from "node:test";
import type { View } from "../../src/graph/collapse";
import { Folding } from "../../src/graph/folding";
import { buildHierarchy } from "../../src/graph/hierarchy";
import { at } from "../../src/graph/lookup";
import { chain, nestedSelections, smallLoop } from "./graphs";

const long = buildHierarchy(chain(15_000), "flow");

function keys(view: View): string[] {
  return view.nodes.map(({ key }) => key);
}

test("400 blocks are drawn whole, and fewer each time that the layout fails", () => {
  const folding = new Folding();
  const hierarchy = buildHierarchy(chain(400), "flow");
  const sizes = [folding.view(hierarchy).nodes.length];
  while (folding.shrink(400)) sizes.push(folding.view(hierarchy).nodes.length);
  assert.equal(sizes.length, 3);
  assert.ok(sizes[0] === 400 && at(sizes, 1) <= 62 && at(sizes, 2) <= 17);
});

test("the picture holds still until the cursor enters a collapsed part", () => {
  const folding = new Folding();
  const opened = keys(folding.viewShowing(long, 9_000));
  assert.deepEqual(keys(folding.viewShowing(long, 9_001)), opened);
  assert.notDeepEqual(keys(folding.viewShowing(long, 14_000)), opened);
});

test("an edit may delete the block that the picture was opened around", () => {
  const folding = new Folding();
  folding.viewShowing(long, 14_000);
  assert.equal(folding.view(buildHierarchy(chain(3), "flow")).nodes.length, 3);
});

test("collapsing skips a construct of one block, and expanding undoes it", () => {
  const folding = new Folding();
  const hierarchy = buildHierarchy(smallLoop, "flow");
  folding.collapseAround(hierarchy, at(folding.view(hierarchy).nodes, 2));
  const loop = at(folding.view(hierarchy).nodes, 1);
  assert.deepEqual(loop.blocks, [1, 2]);
  folding.expand(hierarchy, loop);
  assert.equal(folding.view(hierarchy).nodes.length, 5);
});

test("expanding by hand closes nothing else, and can be undone", () => {
  const folding = new Folding();
  const before = folding.viewShowing(long, 9_000);
  const run = at(before.nodes, 0);
  folding.expand(long, run);
  const after = folding.view(long);
  assert.deepEqual(
    keys(before).filter((key) => !keys(after).includes(key)),
    [run.key],
  );
  folding.collapseAround(long, at(after.nodes, 0));
  assert.deepEqual(keys(folding.view(long)), keys(before));
});

test("every collapsed node can be expanded, however deep or far off", () => {
  const hierarchy = buildHierarchy(nestedSelections(500), "flow");
  const collapsed = new Folding().viewShowing(hierarchy, 250).nodes.filter(({ blocks }) => blocks.length > 1);
  assert.equal(collapsed.length, 3);
  for (const node of collapsed) {
    const folding = new Folding();
    folding.viewShowing(hierarchy, 250);
    folding.expand(hierarchy, node);
    const view = folding.view(hierarchy);
    assert.deepEqual(at(view.nodes, at(view.nodeOf, node.first)).blocks, [node.first]);
  }
});
