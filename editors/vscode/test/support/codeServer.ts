import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const extension = join(import.meta.dirname, "..", "..");
const tools = process.env.PREDICT_LSP_TOOLS ?? join(extension, "..", "..", ".tools");
const entry = join(process.env.CODE_SERVER ?? join(tools, "code-server"), "out", "node", "entry.js");
const vsix = join(extension, "dist", `predict-lsp-linux-${process.arch}.vsix`);

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Installs the packaged extension and the fixture in a fresh `home`, and serves VS Code from it. */
export async function startCodeServer(
  home: string,
  variables: Record<string, string>,
): Promise<{ url: string; process: ChildProcess }> {
  if (!existsSync(entry)) throw new Error(`VS Code is missing at ${entry}. Run .ci/vscode, which installs it.`);
  if (!existsSync(vsix)) throw new Error(`${vsix} is missing. Run npm run package.`);
  // Set-up offers plugins for the programs that it finds, so it must find none of this machine's.
  const bin = join(home, "bin");
  mkdirSync(bin);
  for (const name of ["git", "sh"])
    symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), join(bin, name));
  const env = { PATH: bin, VSCODE_CLI: "1", HOME: home, EXTENSIONS_GALLERY: "{}", ...variables };
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  cpSync(join(extension, "test", "fixture"), join(home, "extensions", "predict-lsp.fixture-0.0.1"), {
    recursive: true,
  });
  execFileSync(process.execPath, [entry, ...folders, "--install-extension", vsix], {
    env,
    stdio: "pipe",
    timeout: 180_000,
  });

  const options = [
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-workspace-trust",
    "--bind-addr=127.0.0.1:0",
  ];
  const child = spawn(process.execPath, [entry, ...folders, ...options], { env, detached: true });
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk.toString();
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("exit", () => reject(new Error(`code-server stopped:\n${output}`)));
  });
  return { url, process: child };
}

/** Ends code-server with its extension hosts and the language server, which share its process group. */
export async function stopCodeServer(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null) return;
  const exited = once(child, "exit");
  process.kill(-child.pid, "SIGKILL");
  await exited;
}
