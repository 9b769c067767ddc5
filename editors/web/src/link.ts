// A link carries the text in its fragment, which a browser sends to no server.

export interface Sample {
  /** Its extension says what kind of file it is. */
  name: string;
  environment: string;
  text: string;
}

/** Chromium opens no longer address. */
const longestLink = 2_000_000;
const mostTextBytes = 32 << 20;

export async function linkTo({ name, environment, text }: Sample): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = new URL(
    `#${new URLSearchParams({ name, env: environment, text: code }).toString()}`,
    location.href,
  );
  if (link.href.length > longestLink || new Blob([text]).size > mostTextBytes) {
    throw new Error("This text is too long for a link.");
  }
  return link.href;
}

function limitedTo(most: number): TransformStream<Uint8Array, Uint8Array> {
  let left = most;
  return new TransformStream({
    transform(bytes, output) {
      left -= bytes.length;
      if (left < 0) throw new RangeError();
      output.enqueue(bytes);
    },
  });
}

/** Nothing if the fragment has no text. */
export async function sampleIn(fragment: string): Promise<Sample | undefined> {
  const fields = new URLSearchParams(fragment.slice(1));
  const code = fields.get("text");
  if (code === null) return undefined;
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (c) =>
      c.charCodeAt(0),
    );
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const text = await new Response(unpacked.pipeThrough(limitedTo(mostTextBytes))).text();
    return { name: fields.get("name") ?? "pasted", environment: fields.get("env") ?? "", text };
  } catch {
    throw new Error(`This link is damaged or cut short, or holds more than ${mostTextBytes >> 20} MiB.`);
  }
}
