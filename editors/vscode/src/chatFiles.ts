import * as vscode from "vscode";
import { isTextFile } from "./documents.ts";
import { askForGhostText } from "./ghost.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";

/** VS Code asks for ghost text only after a key. In a chat file, also ask when a reply ends or the cursor arrives at the prompt. */
export function watchChatFiles(context: vscode.ExtensionContext, server: Server): void {
  const askAtPrompt = async (editor: vscode.TextEditor | undefined) => {
    if (!editor || !isTextFile(editor.document) || !editor.selection.isEmpty || !server.running) return;
    const { prompt } = await server.request(protocol.status, { uri: editor.document.uri.toString() });
    // Blank lines may lie between an empty prompt's start and the cursor.
    if (prompt && editor.selection.active.line >= prompt.end.line && editor === vscode.window.activeTextEditor)
      void askForGhostText();
  };
  const ask = (editor: vscode.TextEditor | undefined) => {
    askAtPrompt(editor).catch((error: unknown) => server.log.debug("No status for a text file", error));
  };

  let version: number | undefined;
  context.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(ask),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      const typed =
        kind === vscode.TextEditorSelectionChangeKind.Keyboard &&
        version !== undefined &&
        textEditor.document.version !== version;
      version = textEditor.document.version;
      if (!typed) ask(textEditor);
    }),
    server.onPrediction(({ uri }) => {
      const editor = vscode.window.activeTextEditor;
      if (editor?.document.uri.toString() === uri) ask(editor);
    }),
  );
}
