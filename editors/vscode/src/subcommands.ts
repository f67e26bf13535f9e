import type * as vscode from "vscode";
import { command } from "./command.ts";
import { run, runLong } from "./program.ts";
import type { ReadOnlyText } from "./readOnlyText.ts";
import { isPrivate } from "./settings.ts";

/** Import and stats, which are subcommands of the same program. */
export function registerSubcommands(context: vscode.ExtensionContext, views: ReadOnlyText): void {
  command(context, "stats", async () => {
    const { stdout, failure } = await run(context, ["stats"]);
    if (failure) throw new Error(failure);
    await views.show("Predict stats", stdout);
  });
  command(context, "import", async () => {
    if (isPrivate()) throw new Error("Nothing is stored while Predict is off or incognito.");
    const { stdout, failure } = await runLong(context, "importing past chats", ["import"]);
    if (failure && stdout === "") throw new Error(failure);
    // A tab opens at its top left, so the total and each file's counts go there.
    const lines = stdout.trimEnd().split("\n");
    const total = lines.pop();
    const files = lines.map((line) => line.replace(/^(.*): (\d.*)$/, "$2: $1"));
    const parts = [total, failure, files.join("\n")];
    await views.show("Predict import", `${parts.filter(Boolean).join("\n\n")}\n`);
  });
}
