export function isBinary(bytes: Uint8Array): boolean {
  const magic = 0x07230203;
  if (bytes.length < 4) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset, 4);
  return view.getUint32(0, true) === magic || view.getUint32(0, false) === magic;
}
