import { SnippetString } from "vscode";
import type { Middleware } from "vscode-languageclient";
import { noteSuggestions } from "./hostSuggestions";
import { endingAtLastPlaceholder } from "./placeholders";

export const provideCompletionItem: NonNullable<Middleware["provideCompletionItem"]> = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const found = await next(document, position, context, token);
  if (!token.isCancellationRequested) await noteSuggestions(document, position.line, Boolean(found));
  for (const { insertText } of Array.isArray(found) ? found : (found?.items ?? [])) {
    if (insertText instanceof SnippetString) insertText.value = endingAtLastPlaceholder(insertText.value);
  }
  return found;
};
