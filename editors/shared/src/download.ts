/** Fails in words for a person, also where the connection breaks halfway. */
export async function download(address: string, what: string): Promise<Blob> {
  const response = await fetch(address).catch(() => undefined);
  const contents = response?.ok ? await response.blob().catch(() => undefined) : undefined;
  if (contents) return contents;
  const status = response && !response.ok ? ` (HTTP status ${response.status})` : "";
  throw new Error(`${what} could not be downloaded${status}. Check your connection, and reload the page.`);
}
