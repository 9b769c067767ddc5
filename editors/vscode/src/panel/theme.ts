// VS Code gives a webview every colour of the theme but those of syntax, so they are read from the theme's file.
import { parse } from "jsonc-parser";
import { extensions, Uri, workspace } from "vscode";
import { tokenColours, type TokenRule } from "./tokenColours";
import type { Colours } from "./messages";

interface Manifest {
  contributes?: { themes?: { id?: string; label?: string; path: string }[] };
}

/** Against a theme that includes itself. */
const mostIncludes = 8;

function fileOfTheme(id: string): Uri | undefined {
  for (const { extensionUri, packageJSON } of extensions.all) {
    const theme = (packageJSON as Manifest).contributes?.themes?.find((one) => (one.id ?? one.label) === id);
    if (theme) return Uri.joinPath(extensionUri, theme.path);
  }
  return undefined;
}

async function rulesOfTheme(id: string): Promise<TokenRule[]> {
  const rules: TokenRule[] = [];
  let file = fileOfTheme(id);
  for (let depth = 0; file && depth < mostIncludes; depth++) {
    const text = new TextDecoder().decode(await workspace.fs.readFile(file));
    const theme = parse(text) as { include?: string; tokenColors?: TokenRule[] | string } | undefined;
    if (Array.isArray(theme?.tokenColors)) rules.unshift(...theme.tokenColors);
    file = theme?.include ? Uri.joinPath(file, "..", theme.include) : undefined;
  }
  return rules;
}

/** None for a theme that is not JSON, or is installed on another machine. The page then has colours of its own. */
export async function coloursOfTheme(id: string): Promise<Colours> {
  const rules = await rulesOfTheme(id).catch(() => []);
  return rules.length > 0 ? tokenColours(rules) : {};
}
