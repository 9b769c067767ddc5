// A link carries the text in its fragment, which a browser sends to no server.
import { fieldsOfSample, fieldsOfSight, sampleOf, sightOf } from "./fields";
import type { Sample, Sight } from "./sample";

/** Chromium opens no longer address. */
const longestLink = 2_000_000;
const mostTextBytes = 32 << 20;

export async function linkTo(sample: Sample, sight: Sight): Promise<string> {
  const { text } = sample;
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fields = new URLSearchParams({
    ...fieldsOfSight(sight),
    ...fieldsOfSample({ ...sample, text: code }),
  });
  const link = new URL(`#${fields.toString()}`, location.href);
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
export async function readLink(fragment: string): Promise<{ sample: Sample; sight: Sight } | undefined> {
  const fields = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  const code = fields.text;
  if (code === undefined) return undefined;
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (c) =>
      c.charCodeAt(0),
    );
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const text = await new Response(unpacked.pipeThrough(limitedTo(mostTextBytes))).text();
    return { sample: sampleOf({ ...fields, text }), sight: sightOf(fields) };
  } catch {
    throw new Error(`This link is damaged or cut short, or holds more than ${mostTextBytes >> 20} MiB.`);
  }
}
