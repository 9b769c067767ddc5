import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import manifest from "../../package.json";

await oniguruma.loadWASM(
  readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")),
);

/** Of VS Code's own grammars, only the scopes that ours are injected into. */
const hosts: Record<string, object[]> = {
  "source.cpp": [
    { name: "string.quoted.double.raw.cpp", begin: 'R"\\(', end: '\\)"' },
    { name: "string.quoted.double.cpp", begin: '"', end: '"' },
  ],
  "text.html.markdown": [{ name: "markup.fenced_code.block.markdown", begin: "^```.*", end: "^```" }],
};

const { grammars } = manifest.contributes;
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  getInjections: (scope) =>
    grammars.filter((one) => one.injectTo?.includes(scope)).map((one) => one.scopeName),
  loadGrammar: (scopeName) => {
    const own = grammars.find((one) => one.scopeName === scopeName);
    const text = own
      ? readFileSync(join(import.meta.dirname, "../..", own.path), "utf8")
      : JSON.stringify({ scopeName, patterns: hosts[scopeName] });
    return Promise.resolve(textmate.parseRawGrammar(text, "grammar.json"));
  },
});

/** The words that are coloured as opcodes. */
async function opcodes(scope: string, lines: string[]): Promise<string[]> {
  const grammar = await registry.loadGrammar(scope);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return lines.flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter((token) => token.scopes.includes("keyword.control.spirv"))
      .map((token) => line.slice(token.startIndex, token.endIndex));
  });
}

test("in Amber, a shader of assembly and no other", async () => {
  const script = ["SHADER compute a SPIRV-ASM", "OpNop", "END", "OpLine", "[vertex shader spirv]", "OpKill"];
  assert.deepEqual(await opcodes("source.amber", [...script, "[test]", "OpLine"]), ["OpNop", "OpKill"]);
});

test("in Markdown, fences and not prose", async () => {
  const page = ["```spirv", "OpNop", "```", "OpPhi", "```", "%a = OpLabel", "```", "OpPhi"];
  assert.deepEqual(await opcodes("text.html.markdown", page), ["OpNop", "OpLabel"]);
});

test("in C++, lines of assembly and not messages or code", async () => {
  const code = [
    'a = R"(OpNop',
    "%a = OpLabel",
    'OpReturn)";',
    "OpPhi x;",
    'b("OpKill\\n", "OpPhi is bad\\n");',
  ];
  assert.deepEqual(await opcodes("source.cpp", code), ["OpNop", "OpLabel", "OpReturn", "OpKill"]);
});
