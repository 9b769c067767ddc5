/** Makes text safe in HTML and in Graphviz's HTML-like labels. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const longestLabel = 40;

/** A line of a Graphviz HTML-like label that shows `text` literally, cut to a drawable length. */
export function escapeLabel(text: string): string {
  const shown = text.length > longestLabel ? `${text.slice(0, longestLabel - 3)}...` : text;
  // XML cannot hold control characters, and Graphviz expands \N and its kin even in HTML.
  return escapeHtml(shown.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD").replaceAll("\\", "\\\\"));
}
