import * as vscode from "vscode";
import { plainMessage } from "./plainText.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";

/** Shows what the server has to say as plain text, since it may quote an endpoint. A refused key gets its remedy. */
export function showMessages(context: vscode.ExtensionContext, server: Server): void {
  context.subscriptions.push(
    server.onMessage(async (message) => {
      const status = await server.request(protocol.status, {}).catch(() => undefined);
      const failure = status?.modelFailure;
      if (failure?.reason !== protocol.badKey || !message.includes(failure.message)) {
        void vscode.window.showWarningMessage(`Predict: ${plainMessage(message.replace(/^predict-lsp: /, ""))}`);
        return;
      }
      const choice = await vscode.window.showWarningMessage(
        "Predict: the language model's endpoint needs a valid API key.",
        "Set API Key",
        "Details",
      );
      if (choice === "Set API Key") await vscode.commands.executeCommand("predict-lsp.setApiKey");
      if (choice === "Details") await showInFull(failure.message);
    }),
  );
}

/** A dialog, as notifications and lists cut a long sentence short. */
export async function showInFull(detail: string): Promise<void> {
  await vscode.window.showInformationMessage("Predict", { modal: true, detail });
}
