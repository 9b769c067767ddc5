import { SnippetString } from "vscode";
import type { Middleware } from "vscode-languageclient";
import { endingAtLastPlaceholder } from "./placeholders";

export const provideCompletionItem: NonNullable<Middleware["provideCompletionItem"]> = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const found = await next(document, position, context, token);
  for (const { insertText } of Array.isArray(found) ? found : (found?.items ?? [])) {
    if (insertText instanceof SnippetString) insertText.value = endingAtLastPlaceholder(insertText.value);
  }
  return found;
};
