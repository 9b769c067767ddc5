// Another platform's program as a server on pipes. OTHER_SPVFLOW is its command, a word a line.
import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { search } from "@spvflow/shared/test/modules";
import { testAgainstNative } from "./fixtures";
import { withProgram } from "./peers";

const command = (process.env.OTHER_SPVFLOW ?? "").split("\n");
const roots = command[0] === "wine" ? ["/z%3A", "/Z:", "/z:", "/Z%3a"] : [""];

testAgainstNative((steps) => withProgram(command, steps));

test("a document's URI leads to its configuration", async (context) => {
  const home = await mkdtemp(join(tmpdir(), "spvflow-"));
  context.after(() => rm(home, { recursive: true }));
  await mkdir(join(home, "é 図"));
  await writeFile(join(home, "é 図/.spvflow.toml"), '[rules]\nphi-parent-mismatch = "hint"\n');
  await withProgram(command, async (peer) => {
    await peer.initialize();
    for (const root of roots) {
      const found = await peer.open(`file://${root}${encodeURI(join(home, "é 図/a.spvasm"))}`, search);
      assert.equal(found.find(({ code }) => code === "phi-parent-mismatch")?.severity, 4, root);
    }
  });
});
