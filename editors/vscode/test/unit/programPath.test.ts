import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { expandPath, probe } from "../../src/desktop/programPath";

test("a path may start at the home or a workspace folder, unless the workspace is not trusted", () => {
  const folders = {
    home: "/h",
    workspace: [
      { name: "a", path: "/$&a" },
      { name: "b", path: "/b" },
    ],
  };
  const paths = ["${workspaceFolder}/x", "${workspaceFolder:b}/x", "${userHome}/x", " ~/x ", "a~/${other}"];
  assert.deepEqual(
    paths.map((path) => expandPath(path, folders)),
    ["/$&a/x", "/b/x", "/h/x", "/h/x", "a~/${other}"],
  );
  assert.equal(expandPath("${workspaceFolder}/x", { home: "/h", workspace: [] }), "${workspaceFolder}/x");
});

test("each kind of wrong program has its own fault", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "spvflow-"));
  context.after(() => rm(folder, { recursive: true }));
  const faultOf = async (script: string, mode = 0o755, timeout?: number) => {
    const path = join(await mkdtemp(join(folder, "case")), "program");
    await writeFile(path, `#!/bin/sh\n${script}\n`, { mode });
    const found = await probe(path, folder, timeout);
    return "fault" in found ? found.fault : found.version;
  };
  assert.equal(await faultOf("echo spvflow 1.0"), "spvflow 1.0");
  assert.equal(await faultOf("echo SPIRV-Tools"), "is not spvflow");
  assert.equal(await faultOf("exit 1"), "does not start");
  assert.equal(await faultOf("", 0o644), "is not an executable file");
  assert.equal(await faultOf("trap '' TERM; exec sleep 600", 0o755, 50), "does not answer");
  assert.deepEqual(Object.values(await probe("./absent", folder))[0], "was not found");
});
