import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export interface CodeServer {
  host: string;
  stop(): Promise<void>;
}

const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "editor.minimap.enabled": false,
  "remote.autoForwardPorts": false,
  // A save that is under way as its editor closes brings up a dialog.
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
};

/** Installs `vsix` in a code-server whose whole state is under `home`, and starts it on loopback. */
export async function startCodeServer(
  tools: string,
  vsix: string,
  home: string,
  ownSettings: object,
): Promise<CodeServer> {
  const data = join(home, "data");
  await mkdir(join(data, "User"), { recursive: true });
  await writeFile(join(data, "User", "settings.json"), JSON.stringify({ ...settings, ...ownSettings }));

  // The package's launcher would take whichever Node is first on PATH.
  const node = join(tools, "bin", "node");
  const common = [
    join(tools, "share/code-server/out/node/entry.js"),
    ...[
      "--config",
      join(home, "config.yaml"),
      "--user-data-dir",
      data,
      "--extensions-dir",
      join(home, "extensions"),
    ],
  ];
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
  await promisify(execFile)(node, [...common, "--install-extension", vsix], { env });

  const serving = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--ignore-last-opened"];
  const disabled = ["telemetry", "update-check", "proxy", "getting-started-override"].map(
    (name) => `--disable-${name}`,
  );
  const child = spawn(node, [...common, ...serving, ...disabled], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const host = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error("code-server ended before it listened")), reject);
  });
  return {
    host,
    async stop() {
      // Its process group includes the extension host and the language server.
      if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
      await exited;
    },
  };
}
