import assert from "node:assert/strict";
import { test } from "node:test";
import { parseInstructionNumber } from "../../src/instructionNumber";

test("an instruction number is read alone or from a message of spirv-val", () => {
  assert.equal(parseInstructionNumber(" 42 "), 42);
  assert.equal(parseInstructionNumber("error: line 17: ID '5[%5]' has not been defined"), 17);
  for (const text of ["", "0", "-3", "1.5", "%12", "99999999999"]) {
    assert.equal(parseInstructionNumber(text), undefined, text);
  }
});
