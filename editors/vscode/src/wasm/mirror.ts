import { parse } from "smol-toml";
import type { ToWorker } from "@spvflow/shared/wasm/messages";

/** Gives nothing for a file that cannot be read. The path is that of a URI. */
export type Read = (path: string) => Promise<Uint8Array | undefined>;

const configurationName = ".spvflow.toml";

/** A faulty file names none, and the server says what is wrong with it. */
function grammarsIn(configuration: Uint8Array): string[] {
  try {
    const { grammar } = parse(new TextDecoder().decode(configuration));
    return Array.isArray(grammar) ? grammar.filter((name) => typeof name === "string") : [];
  } catch {
    return [];
  }
}

/** Copies the files that the server would read for a document into the worker, which sees no others. */
export class Mirror {
  private readonly copied = new Set<string>();

  constructor(private readonly post: (message: ToWorker) => void) {}

  async update(documentPath: string, read: Read): Promise<void> {
    const names = documentPath.split("/");
    while (names.pop() !== undefined && names.length > 0) {
      const folder = names.join("/");
      const configuration = await this.copy(`${folder}/${configurationName}`, read);
      if (!configuration) continue;
      for (const name of grammarsIn(configuration)) {
        await this.copy(name.startsWith("/") ? name : `${folder}/${name}`, read);
      }
      return;
    }
  }

  private async copy(path: string, read: Read): Promise<Uint8Array | undefined> {
    const contents = await read(path);
    if (contents) this.copied.add(path);
    if (contents || this.copied.delete(path)) this.post({ type: "file", path, contents });
    return contents;
  }
}
