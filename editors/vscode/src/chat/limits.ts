import * as vscode from "vscode";
import type { ChatPanel } from "./panel.ts";

const notices = {
  hidden: "This version of VS Code hides the Chat input from extensions, so Predict cannot draw ghost text there.",
  unreadable: "Predict cannot read the conversation in this version of VS Code, so it cannot use the last reply.",
};

/** Keeps predictions coming where the Chat input is hidden, and says once for each version of VS Code what is missing. */
export function watchLimits(context: vscode.ExtensionContext, panel: ChatPanel): void {
  context.subscriptions.push(
    panel.onDidFindLimit((limit) => {
      const key = `told.${limit}`;
      if (context.globalState.get(key) === vscode.version) return;
      void context.globalState.update(key, vscode.version);
      void vscode.window.showInformationMessage(
        `${notices[limit]} Its prediction is in the status bar: click it, or press Tab in the empty input.`,
      );
    }),
  );

  // A hidden input gives no sign that a prompt was sent, so look whenever something that goes with a reply happens.
  const look = () => {
    if (!panel.visible && !panel.unreadable) void panel.refresh();
  };
  context.subscriptions.push(
    vscode.window.onDidChangeWindowState(look),
    vscode.window.onDidChangeActiveTextEditor(look),
    vscode.workspace.onDidSaveTextDocument(look),
  );
  if (context.storageUri) {
    const saved = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(context.storageUri, "..", "chatSessions"), "*"),
    );
    context.subscriptions.push(saved, saved.onDidCreate(look), saved.onDidChange(look));
  }
}
