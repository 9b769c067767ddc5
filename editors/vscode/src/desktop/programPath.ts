import { execFile, type ExecFileException } from "node:child_process";
import { promisify } from "node:util";

export interface Folders {
  home: string;
  /** Empty in a workspace that is not trusted. */
  workspace: readonly { name: string; path: string }[];
}

/** Expands the variables that VS Code's own path settings take. One that has no value is left as it is. */
export function expandPath(path: string, { home, workspace }: Folders): string {
  return path
    .trim()
    .replace(/^~(?=[/\\])|\$\{(?:userHome|(workspaceFolder)(?::([^}]*))?)\}/g, (variable, isFolder, name) => {
      if (!isFolder) return home;
      return workspace.find((folder) => name === undefined || folder.name === name)?.path ?? variable;
    });
}

export type Probe = { version: string } | { fault: string; detail: string };

/** Runs the program once, so that a wrong one gets one message and not those of a server that keeps dying. */
export async function probe(command: string, cwd: string, timeout = 10_000): Promise<Probe> {
  try {
    const running = promisify(execFile)(command, ["--version"], { cwd, timeout, killSignal: "SIGKILL" });
    running.child.stdin?.end();
    const version = (await running).stdout.trim();
    return version.startsWith("spvflow ") ? { version } : { fault: "is not spvflow", detail: version };
  } catch (error) {
    const { code, killed } = error as ExecFileException;
    const faults: Record<string, string> = { ENOENT: "was not found", EACCES: "is not an executable file" };
    return {
      fault: killed ? "does not answer" : (faults[String(code)] ?? "does not start"),
      detail: String(error),
    };
  }
}
