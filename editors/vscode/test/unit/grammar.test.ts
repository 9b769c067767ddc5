import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import source from "../../language/spirv.tmLanguage.json";

await oniguruma.loadWASM(
  readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")),
);
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: () => Promise.resolve(textmate.parseRawGrammar(JSON.stringify(source), "spirv.json")),
}).loadGrammar("source.spirv");

function scopes(line: string): Record<string, string> {
  assert.ok(grammar);
  return Object.fromEntries(
    grammar
      .tokenizeLine(line, null)
      .tokens.filter((token) => token.scopes.length > 1)
      .map((token) => [
        line.slice(token.startIndex, token.endIndex),
        token.scopes.at(-1)?.replace(/\.spirv$/, "") ?? "",
      ]),
  );
}

test("a label and its comment", () => {
  assert.deepEqual(scopes('%OpKill = OpLabel ; "a'), {
    "%OpKill": "entity.name.tag.label",
    "=": "keyword.operator",
    OpLabel: "keyword.control",
    '; "a': "comment.line.semicolon",
  });
});

test("a string may hold a semicolon and an escaped quote", () => {
  const found = scopes('OpName %1 "a;\\"b" Flat');
  assert.equal(found["a;"], "string.quoted.double");
  assert.equal(found['\\"'], "constant.character.escape");
  assert.equal(found.Flat, "variable.other.enummember");
});

test("numbers are whole tokens, and an enumerant may start with a digit", () => {
  for (const number of ["7", "-7", "1.5e-3", "0x1.8p+1", "!0xFF"]) {
    assert.equal(scopes(`OpConstant %t ${number}`)[number], "constant.numeric");
  }
  assert.equal(scopes("OpTypeImage %f 2D")["2D"], "variable.other.enummember");
});
