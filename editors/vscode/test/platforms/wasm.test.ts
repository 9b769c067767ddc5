import assert from "node:assert/strict";
import { test } from "node:test";
import { Mirror } from "../../src/wasm/mirror";
import { binaryEndingIn, opReturn, search } from "@spvflow/shared/test/modules";
import { testAgainstNative } from "./fixtures";
import { withWasm } from "./peers";

testAgainstNative(withWasm);

test("it reads the configuration and grammar that are copied in, until they are gone", () =>
  withWasm(async (peer, worker) => {
    const files = new Map([
      ["/a/.spvflow.toml", 'grammar = ["../next.json"]\n[rules]\nphi-parent-mismatch = "hint"\n'],
      ["/a/../next.json", JSON.stringify({ instructions: [{ opname: "OpTomorrow", opcode: 60000 }] })],
    ]);
    const mirror = new Mirror((message) => worker.post(message));
    const update = () =>
      mirror.update("/a/b/c.spvasm", (path) => {
        const text = files.get(path);
        return Promise.resolve(text === undefined ? undefined : Buffer.from(text));
      });
    const uri = "vscode-vfs://host/a/b/c.spvasm";
    await peer.initialize();
    await update();
    const text = search.replace("OpReturn", "OpTomorrow\nOpReturn");
    const severities = (found: { severity: number }[]) => found.map(({ severity }) => severity).sort();
    assert.deepEqual(severities(await peer.open(uri, text)), [2, 4]);
    files.clear();
    await update();
    // The phi is an error again, and so is the opcode.
    assert.deepEqual(severities(await peer.edit(uri, 0, [0, 0], " ")), [1, 1]);
  }));

test("it disassembles a binary, and says what is wrong with a damaged one", () =>
  withWasm(async (_peer, _worker, server) => {
    const binary = binaryEndingIn(opReturn);
    assert.match(await server.disassemble(binary), /OpReturn\n/);
    await assert.rejects(server.disassemble(binary.subarray(0, 26)), /cut short|whole number/);
  }));
