// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- no import can bring in an ambient module
/// <reference path="module.d.ts" />
import instantiate, { type Module, type Server } from "spvflow-wasm";
import type { FromWorker, ToWorker } from "./messages";

/** After this long, messages that have come are read, so that a newer edit can drop an analysis that still waits. */
const sliceMilliseconds = 2;

/** The worker's side. Returns what to call with each message. `soon` runs a function after the messages that wait. */
export function serve(
  post: (message: FromWorker) => void,
  soon: (work: () => void) => void,
): (message: ToWorker) => void {
  let loading: Promise<Module> | undefined;
  let server: Server | undefined;
  let isWorkDue = false;

  const fail = (error: unknown) => post({ type: "failure", why: String(error) });

  function workSoon(): void {
    if (isWorkDue) return;
    isWorkDue = true;
    soon(() => {
      isWorkDue = false;
      try {
        const end = performance.now() + sliceMilliseconds;
        while (server?.work()) {
          if (performance.now() < end) continue;
          workSoon();
          break;
        }
      } catch (error) {
        fail(error);
      }
    });
  }

  function obey(message: Exclude<ToWorker, { type: "load" }>, module: Module): void {
    if (message.type === "lsp") {
      server ??= new module.Server((json) => post({ type: "lsp", json }));
      server.receive(message.json);
      workSoon();
    } else if (message.type === "disassemble") {
      const made = module.disassemble(message.binary);
      post("text" in made ? { type: "disassembly", ...made } : { type: "failure", why: made.failure });
    } else if (message.contents) {
      module.FS.mkdirTree(message.path.slice(0, message.path.lastIndexOf("/")));
      module.FS.writeFile(message.path, message.contents);
    } else {
      module.FS.unlink(message.path);
    }
  }

  return (message) => {
    if (message.type === "load") {
      const printErr = (line: string) => post({ type: "log", line });
      loading = instantiate({ wasmBinary: message.wasm, locateFile: (name) => name, printErr });
    } else {
      loading?.then((module) => obey(message, module)).catch(fail);
    }
  };
}
