import assert from "node:assert/strict";
import { test } from "node:test";
import { tokenColours } from "../../src/panel/tokenColours";

test("a theme's most specific rule colours a word, and a later rule wins a tie", () => {
  const rule = (scope: string | string[], foreground?: string) => ({ scope, settings: { foreground } });
  const { opcode, variable, constant, type, number } = tokenColours([
    rule("keyword.control", "#1"),
    rule("keyword", "#2"),
    rule("comment, variable", "#3"),
    rule(["variable.other.constant"], "#4"),
    rule("variable.other.constant", "#5"),
    rule("variable.other.readwrite"),
    rule(["support.type", "constant.num", "source.css constant.numeric"], "#6"),
    { settings: { foreground: "#7" } },
  ]);
  assert.deepEqual([opcode, variable, constant, type, number], ["#1", "#3", "#5", "#6", "var(--ink)"]);
});
