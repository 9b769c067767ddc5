import assert from "node:assert/strict";
import { test } from "node:test";
import { shaderPaths } from "../../src/shaderPaths";

test("a shader is looked for from the binary's folder upwards, and then by less of its name", () => {
  assert.deepEqual(shaderPaths("./src/a.comp", "/game/a.spv"), [
    "/game/src/a.comp",
    "/src/a.comp",
    "/game/a.comp",
    "/a.comp",
  ]);
  assert.deepEqual(shaderPaths("", "/game/a.spv"), []);
});

test("an absolute name is tried first as it stands, and a share is no host", () => {
  assert.equal(shaderPaths("C:\\ci\\a.comp", "/c:/game/a.spv")[0], "/C:/ci/a.comp");
  assert.equal(shaderPaths("\\\\host\\a.comp", "/game/a.spv")[0], "/host/a.comp");
});
