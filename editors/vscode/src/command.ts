import * as vscode from "vscode";
import { errorMessage, plainLabel } from "./plainText.ts";

export const mentionMs = 8000;

/** Registers a command whose failure is shown as plain text. VS Code would render links in a thrown message. */
export function command(context: vscode.ExtensionContext, name: string, run: (argument: unknown) => unknown): void {
  context.subscriptions.push(
    vscode.commands.registerCommand(`predict-lsp.${name}`, (argument: unknown) =>
      reportingFailure(() => run(argument)),
    ),
  );
}

/** Says something in the status bar for a few seconds. A notification would cover the Chat input. */
export function mention(text: string): void {
  vscode.window.setStatusBarMessage(plainLabel(text), mentionMs);
}

export async function reportingFailure(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    void vscode.window.showWarningMessage(`Predict: ${errorMessage(error)}`);
  }
}
