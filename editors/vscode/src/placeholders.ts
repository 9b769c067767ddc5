/**
 * Makes a snippet end at its last placeholder. In VS Code it would else go on into the next line, and keep Tab for
 * itself. The server cannot do this, since Neovim does not select a final placeholder.
 */
export function endingAtLastPlaceholder(snippet: string): string {
  return snippet.replace(/\$\{\d+(?=:[^}]*\}$)/, "${0");
}
