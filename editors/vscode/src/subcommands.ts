import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { command } from "./command.ts";
import type { ReadOnlyText } from "./readOnlyText.ts";
import { editorSettings, program } from "./settings.ts";

const offeredKey = "importOffered";
const maxOutputBytes = 64 << 20;

/** Import and stats, which are subcommands of the same program, and the first-run offer to import. */
export function registerSubcommands(context: vscode.ExtensionContext, views: ReadOnlyText): void {
  const report = async (title: string, text: string) => {
    await vscode.window.showTextDocument(views.add(`/${title}`, text));
  };
  command(context, "stats", async () => report("Predict stats", await run(context, "stats")));
  command(context, "import", async () => {
    if (isPrivate()) throw new Error("Nothing is stored while Predict is off or incognito.");
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Predict: importing past chats",
      cancellable: true,
    };
    const output = await vscode.window.withProgress(options, (_, token) => run(context, "import", token));
    await report("Predict import", output);
  });
}

export async function offerImport(context: vscode.ExtensionContext): Promise<void> {
  if (context.globalState.get(offeredKey) || isPrivate()) return;
  await context.globalState.update(offeredKey, true);
  const choice = await vscode.window.showInformationMessage(
    "Predict learns how you write prompts. Import your past chats with VS Code and terminal agents? They stay on this computer.",
    "Import",
    "Not Now",
  );
  if (choice === "Import") await vscode.commands.executeCommand("predict-lsp.import");
}

function isPrivate(): boolean {
  const { enabled, incognito } = editorSettings();
  return enabled === false || incognito === true;
}

async function run(
  context: vscode.ExtensionContext,
  subcommand: string,
  token?: vscode.CancellationToken,
): Promise<string> {
  const { command, options } = await program(context);
  return new Promise((resolve, reject) => {
    const child = execFile(
      command,
      [subcommand],
      { ...options, maxBuffer: maxOutputBytes, windowsHide: true },
      (error, stdout, stderr) => {
        if (token?.isCancellationRequested)
          resolve(`${stdout}\nStopped. Importing again is harmless and finishes the job.\n`);
        else if (error) reject(new Error(stderr.trim() || error.message));
        else resolve(stdout + stderr);
      },
    );
    token?.onCancellationRequested(() => child.kill());
  });
}
