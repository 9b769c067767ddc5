import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/** A string ends with its line here, so that a stray quote in a log does not colour all the rest. */
const words: [RegExp, string][] = [
  [/^;.*/, "comment"],
  [/^"(?:\\.|[^"\\])*"/, "string"],
  [/^%\w+(?=\s*=\s*OpLabel\b)/, "labelName"],
  [/^%\w+(?=\s*=\s*OpType[A-Z])/, "typeName"],
  [/^%\w+/, "variableName"],
  [/^Op[A-Z]\w*/, "keyword"],
  [/^[-+!]?(?:0x[\da-f.]+(?:p[-+]?\d+)?|\d[\d.]*(?:e[-+]?\d+)?)\b/i, "number"],
  [/^\w+/, "atom"],
];

export const assembly = [
  StreamLanguage.define({
    name: "spirv",
    languageData: { commentTokens: { line: ";" }, wordChars: "%", closeBrackets: { brackets: [] } },
    token(stream) {
      const kind = words.find(([pattern]) => stream.match(pattern))?.[1];
      if (!kind) stream.next();
      return kind ?? null;
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
      { tag: tags.string, color: "var(--string)" },
      { tag: tags.labelName, color: "var(--label)", fontWeight: "bold" },
      { tag: tags.typeName, color: "var(--type)" },
      { tag: tags.keyword, color: "var(--opcode)" },
      { tag: tags.number, color: "var(--number)" },
      { tag: tags.atom, color: "var(--enumerant)" },
    ]),
  ),
];
