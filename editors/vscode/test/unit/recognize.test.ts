import assert from "node:assert/strict";
import { test } from "node:test";
import { isBinary } from "@spvflow/shared/binary";
import { isListing, languagesServed, mentionsAssembly } from "../../src/recognize";

test("prose that names an opcode starts no server", () => {
  assert.ok(!mentionsAssembly("An OpPhi must come first. Options = Open"));
  assert.ok(mentionsAssembly("```\n%entry = OpLabel\n```"));
});

test("a listing is known by its version line, wherever that stands", () => {
  assert.ok(isListing("a.vert\r\n// Module Version 10000\r\n"));
  assert.ok(!isListing("it prints // Module Version 10000 first"));
});

test("a binary is known in either byte order", () => {
  assert.ok(isBinary(Uint8Array.of(3, 2, 0x23, 7)));
  assert.ok(isBinary(Uint8Array.of(7, 0x23, 2, 3, 0)));
  assert.ok(!isBinary(Buffer.from("; SPIR-V")));
  assert.ok(!isBinary(Uint8Array.of(3)));
});

test("C++ is served only when asked for", () => {
  assert.ok(!languagesServed("guest", false).includes("cpp"));
  assert.ok(languagesServed("guest", true).includes("cpp"));
});
