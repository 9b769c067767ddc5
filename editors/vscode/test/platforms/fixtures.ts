import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { server } from "@spvflow/shared/test/session";
import { withProgram, type Peer, type Steps } from "./peers";

const folder = join(import.meta.dirname, "../../../../tests/fixtures");

/** The findings of each fixture; and at the first of them, the fixes, the hover and the graph. */
async function answersOnFixtures(peer: Peer, environment: string): Promise<Record<string, unknown[]>> {
  await peer.initialize(environment);
  const answers: Record<string, unknown[]> = {};
  for (const name of readdirSync(folder).filter((one) => one.endsWith(".spvasm"))) {
    const textDocument = { uri: `untitled:${name}` };
    const found = await peer.open(textDocument.uri, readFileSync(join(folder, name), "utf8"));
    const range = found[0]?.range;
    if (!range) continue;
    const place = { textDocument, position: range.start };
    answers[name] = [
      found,
      await peer.ask("textDocument/codeAction", { textDocument, range, context: { diagnostics: [] } }),
      await peer.ask("textDocument/hover", place),
      await peer.ask("spvflow/graph", place),
      await peer.edit(textDocument.uri, range.start.line, [0, 0], "é"),
    ];
    peer.tell("textDocument/didClose", { textDocument });
  }
  return answers;
}

export function testAgainstNative(withOther: <T>(steps: Steps<T>) => Promise<T>): void {
  for (const environment of ["", "vulkan1.2"]) {
    test(`it answers on the fixtures as the native server does, for ${environment || "no environment"}`, async () => {
      const steps = (peer: Peer) => answersOnFixtures(peer, environment);
      const [native, other] = await Promise.all([withProgram([server], steps), withOther(steps)]);
      assert.ok(Object.keys(native).length > 50);
      assert.deepEqual(other, native);
    });
  }
}
