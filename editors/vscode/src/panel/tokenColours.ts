import type { Colour } from "@spvflow/shared/protocol";
import type { Colours } from "./messages";

export interface TokenRule {
  scope?: string | string[];
  settings?: { foreground?: string };
}

/** The scopes by which VS Code colours our semantic tokens, in the order that it tries them. */
const scopes: Record<Exclude<Colour, "plain">, string[]> = {
  opcode: ["keyword.control"],
  label: ["entity.name.tag.label.spirv"],
  type: ["entity.name.type", "support.type"],
  function: ["entity.name.function", "support.function"],
  parameter: ["variable.parameter"],
  variable: ["variable.other.readwrite", "entity.name.variable"],
  constant: ["variable.other.constant"],
  enumerant: ["variable.other.enummember"],
  number: ["constant.numeric"],
  string: ["string.quoted.double.spirv"],
};

/** The rule with the longest matching selector wins, and among those the last. */
function colourOf(scope: string, rules: TokenRule[]): string | undefined {
  let best: { selector: string; colour: string } | undefined;
  for (const { scope: selectors = [], settings } of rules) {
    const colour = settings?.foreground;
    for (const selector of [selectors].flat().flatMap((list) => list.trim().split(/\s*,\s*/))) {
      const wins = `${scope}.`.startsWith(`${selector}.`) && selector.length >= (best?.selector.length ?? 0);
      if (colour && wins) best = { selector, colour };
    }
  }
  return best?.colour;
}

/** A word that the theme has no rule for takes the colour of plain text. */
export function tokenColours(rules: TokenRule[]): Colours {
  return Object.fromEntries(
    Object.entries(scopes).map(([name, tried]) => [
      name,
      tried.map((scope) => colourOf(scope, rules)).find(Boolean) ?? "var(--ink)",
    ]),
  );
}
