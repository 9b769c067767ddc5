import assert from "node:assert/strict";
import { test } from "node:test";
import { blockAt, holds } from "../../src/graph/lookup";
import { chain, graphOf } from "./graphs";

test("a cursor in a label's indentation is in that label's block", () => {
  const found = [0, 1, 2, 3, 4, 6].map((line) => blockAt(chain(2), { line, character: 0 }));
  assert.deepEqual(found, [undefined, 0, 0, 1, 1, undefined]);
});

test("blocks that share a line are told apart", () => {
  const on = (from: number, to: number) => ({
    range: { start: { line: 1, character: from }, end: { line: 1, character: to } },
  });
  const graph = graphOf([on(4, 20), on(21, 40)]);
  assert.deepEqual(
    [0, 20, 21].map((character) => blockAt(graph, { line: 1, character })),
    [0, 0, 1],
  );
});

test("a function holds the cursor up to its last character", () => {
  assert.equal(holds(chain(2), { line: 5, character: 30 }), true);
  assert.equal(holds(chain(2), { line: 5, character: 31 }), false);
});
