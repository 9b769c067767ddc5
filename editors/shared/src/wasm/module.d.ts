// What server/wasm/main.cpp exports. The bundler takes the module from the folder of its build.
declare module "spvflow-wasm" {
  export interface Server {
    receive(message: string): void;
    work(): boolean;
  }

  export interface Module {
    Server: new (send: (message: string) => void) => Server;
    disassemble(binary: Uint8Array): { text: string } | { failure: string };
    FS: {
      mkdirTree(path: string): void;
      writeFile(path: string, contents: Uint8Array): void;
      unlink(path: string): void;
    };
  }

  export default function instantiate(options: {
    wasmBinary: Uint8Array;
    locateFile(name: string): string;
    printErr(line: string): void;
  }): Promise<Module>;
}
