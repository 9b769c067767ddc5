// Opening a file, by the button or by dropping it.
import { isBinary } from "@spvflow/shared/binary";
import { button } from "@spvflow/shared/page/dom";
import { reasonOf } from "@spvflow/shared/reason";
import type { WasmServer } from "@spvflow/shared/wasm/wasmServer";
import { elements } from "./elements";
import type { Sample } from "./sample";

const mostFileBytes = 64 << 20;

/** PowerShell's `>` writes UTF-16. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** A file that cannot be read gives no text, and its fault. */
export async function readFile(server: WasmServer, file: File): Promise<Omit<Sample, "environment">> {
  const { name } = file;
  if (file.size > mostFileBytes)
    throw new Error(`${name} is larger than ${mostFileBytes >> 20} MiB, and is not opened.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const unreadable = (rule: string, message: string) => ({ name, text: "", fault: { rule, message } });
  if (isBinary(bytes)) {
    return server.disassemble(bytes).then(
      (text) => ({ name: `${name}.spvasm`, text }),
      (error: unknown) => unreadable("damaged-binary", reasonOf(error)),
    );
  }
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (!text.includes("\0")) return { name, text };
  return unreadable("not-text", `there is no SPIR-V in ${name}: it is neither a SPIR-V binary nor text`);
}

export function onFileChosen(open: (file: File) => void): void {
  button("open").onclick = () => elements.file.click();
  elements.file.onchange = () => {
    const file = elements.file.files?.[0];
    if (file) open(file);
    elements.file.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  // Before the editor gets it, which would insert a binary as text.
  const onDrop = (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    open(file);
  };
  addEventListener("drop", onDrop, { capture: true });
}
