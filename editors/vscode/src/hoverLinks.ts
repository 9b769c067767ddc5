import { commands, MarkdownString, Position, Range, Uri, window, type Disposable } from "vscode";
import type { Middleware } from "vscode-languageclient";

const reveal = "spvflow.revealDefinition";

export function registerHoverLinks(): Disposable {
  return commands.registerCommand(reveal, async (uri: string, line: number, column: number) => {
    const place = new Position(line - 1, column - 1);
    await window.showTextDocument(Uri.parse(uri), { selection: new Range(place, place) });
  });
}

/** VS Code strips a hover's links to anything but a file, such as an untitled document. Links to a command stay. */
export const provideHover: NonNullable<Middleware["provideHover"]> = async (
  document,
  position,
  token,
  next,
) => {
  const hover = await next(document, position, token);
  if (document.uri.scheme === "file") return hover;
  for (const part of hover?.contents ?? []) {
    if (!(part instanceof MarkdownString)) continue;
    part.isTrusted = { enabledCommands: [reveal] };
    part.value = part.value.replace(/`\]\([^)]*#L(\d+),(\d+)\)/g, (_link, line: string, column: string) => {
      const where = JSON.stringify([document.uri.toString(), Number(line), Number(column)]);
      return `\`](command:${reveal}?${encodeURIComponent(where)} "Go to line ${line}")`;
    });
  }
  return hover;
};
