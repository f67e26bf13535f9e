import * as vscode from "vscode";
import { errorMessage } from "./plainText.ts";

/** Registers a command whose failure is shown as plain text. VS Code would render links in a thrown message. */
export function command(context: vscode.ExtensionContext, name: string, run: (argument: unknown) => unknown): void {
  context.subscriptions.push(
    vscode.commands.registerCommand(`predict-lsp.${name}`, (argument: unknown) =>
      reportingFailure(() => run(argument)),
    ),
  );
}

export async function reportingFailure(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    void vscode.window.showWarningMessage(`Predict: ${errorMessage(error)}`);
  }
}
