import { counted } from "./graph/lookup";
import type { Assembled } from "./protocol";

export function isBinary(bytes: Uint8Array): boolean {
  const magic = 0x07230203;
  if (bytes.length < 4) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset, 4);
  return view.getUint32(0, true) === magic || view.getUint32(0, false) === magic;
}

export function bytesOf({ words }: Assembled): Uint8Array<ArrayBuffer> {
  return new Uint8Array(Uint32Array.from(words).buffer);
}

/** `blur.spv` for `blur.spvasm`, and for `blur.spv.spvasm`. */
export function binaryNameFor(name: string): string {
  return `${name.replace(/(\.spv)?(\.spvasm)?$/, "") || "out"}.spv`;
}

export function savedMessage(name: string, { words, errors }: Assembled): string {
  const saved = `Saved ${name} as SPIR-V 1.${((words[1] ?? 0) >> 8) & 0xff}`;
  return errors > 0 ? `${saved}. It is not valid: the module has ${counted(errors, "error")}.` : `${saved}.`;
}
