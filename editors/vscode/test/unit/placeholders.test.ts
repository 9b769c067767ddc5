import assert from "node:assert/strict";
import { test } from "node:test";
import { endingAtLastPlaceholder } from "../../src/placeholders";

test("a completed instruction ends at its last operand, unless a closing quote is still to be passed", () => {
  assert.equal(endingAtLastPlaceholder("OpStore ${1:%a} ${2:%b}"), "OpStore ${1:%a} ${0:%b}");
  assert.equal(endingAtLastPlaceholder('OpName ${1:%a} "${2:b}"'), 'OpName ${1:%a} "${2:b}"');
});
