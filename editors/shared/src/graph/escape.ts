export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Cut to `length`, and without what XML cannot hold or what would reorder the text around it. */
export function legible(text: string, length: number): string {
  const shown = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  return shown.replace(/[\t\r\n]/g, " ").replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\uFFFE\uFFFF]/gu, "\uFFFD");
}

/** For a quoted label, in which Graphviz expands both \N and its kin, and entities. */
export function escapeDot(text: string): string {
  return text.replace(/[\\"]/g, "\\$&").replaceAll("&", "&amp;");
}
