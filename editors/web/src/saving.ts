import { binaryNameFor, bytesOf, savedMessage } from "@spvflow/shared/binary";
import type { Assembled } from "@spvflow/shared/protocol";
import { say } from "./status";
import type { Workbench } from "./workbench";

export function offerDownload(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Assembles the module at the cursor. */
export async function saveBinary(bench: Workbench): Promise<void> {
  const name = binaryNameFor(bench.file.name);
  const assembled = await bench.askAt<Assembled>("spvflow/assemble", bench.cursor);
  offerDownload(name, bytesOf(assembled));
  say(savedMessage(name, assembled));
}
