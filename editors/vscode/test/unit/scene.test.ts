import assert from "node:assert/strict";
import { test } from "node:test";
import { at } from "../../src/graph/lookup";
import { SceneComposer } from "../../src/graph/scene";
import { chain, wideSwitch } from "./graphs";

const uri = "file:///a.spvasm";

test("400 blocks are drawn whole, with smaller drawings in reserve", () => {
  const { drawings } = new SceneComposer().compose(uri, chain(400), "flow", 399);
  assert.equal(at(drawings, 0).summary, "400 blocks");
  assert.ok(at(drawings, drawings.length - 1).nodes.length < 20);
  for (const { nodes, current = -1 } of drawings) assert.equal(at(nodes, current).title, "%b399");
});

test("the picture holds still until the cursor enters a collapsed part", () => {
  const composer = new SceneComposer();
  const graph = chain(15_000);
  const diagramAt = (block: number) => at(composer.compose(uri, graph, "flow", block).drawings, 0).diagram;
  const opened = diagramAt(9_000);
  assert.deepEqual(diagramAt(9_001), opened);
  assert.notDeepEqual(diagramAt(14_000), opened);
});

test("an edit may delete the block that the picture was opened around", () => {
  const composer = new SceneComposer();
  composer.compose(uri, chain(15_000), "flow", 14_000);
  const { drawings } = composer.compose(uri, chain(3), "flow", undefined);
  assert.equal(at(drawings, 0).summary, "3 blocks");
});

test("the scene of a huge function is small", () => {
  const scene = new SceneComposer().compose(uri, wideSwitch(15_000), "flow", 9_000);
  assert.ok(JSON.stringify(scene).length < 100_000);
});
