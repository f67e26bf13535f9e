import * as vscode from "vscode";
import { attachMentions } from "./chat/attach.ts";
import type { Box } from "./chat/box.ts";
import type { ChatPanel } from "./chat/panel.ts";
import { isChatInput, isTextFile } from "./documents.ts";
import { askForGhostText } from "./ghost.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";

/** Where a prompt is being written: a Chat input or a chat file. */
export type Prompt = { uri: string; box: Box } | { uri: string; file: vscode.TextDocument };

/** Knows which prompt a command is meant for, and puts text in it. Nothing here sends one. */
export class Prompts {
  readonly #server: Server;
  readonly #panel: ChatPanel;
  #usedLast: "panel" | "editor" = "editor";

  constructor(context: vscode.ExtensionContext, server: Server, panel: ChatPanel) {
    this.#server = server;
    this.#panel = panel;
    context.subscriptions.push(
      panel.onDidEdit(() => (this.#usedLast = "panel")),
      vscode.window.onDidChangeActiveTextEditor(() => (this.#usedLast = "editor")),
      vscode.window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && (this.#usedLast = "editor")),
    );
  }

  /** False once the user has moved a cursor in an editor, until they next use a Chat input. */
  get inPanel(): boolean {
    return this.#usedLast === "panel";
  }

  /** The prompt that the user was at last, as far as is known without moving focus. */
  async current(): Promise<Prompt | undefined> {
    const file = vscode.window.activeTextEditor?.document;
    if (file && isTextFile(file) && this.#usedLast === "editor") {
      const uri = file.uri.toString();
      if ((await this.#server.request(protocol.status, { uri })).chat) return { uri, file };
    }
    const box = this.#panel.active;
    return box && { uri: box.uri, box };
  }

  /** The prompt for a command, with its conversation freshly read. `inChat` says that its key was pressed in a Chat input. */
  async forCommand(inChat = false): Promise<Prompt> {
    const prompt = inChat ? undefined : await this.current();
    if (prompt && "file" in prompt) return prompt;
    const box = await this.focusChat(inChat);
    if (!box) throw new Error("Open Chat or a chat file first.");
    return { uri: box.uri, box };
  }

  async focusChat(inChat = false): Promise<Box | undefined> {
    if (!inChat) await vscode.commands.executeCommand("workbench.action.chat.open");
    this.#usedLast = "panel";
    // With several chats open, only a request for ghost text says which input took focus.
    if (vscode.workspace.textDocuments.filter(isChatInput).length > 1) await this.#panel.nextUse(askForGhostText);
    await this.#panel.refresh();
    return this.#panel.active;
  }

  /** Replaces the prompt's text, as one undo step. */
  async fill(prompt: Prompt, text: string): Promise<void> {
    if ("file" in prompt) {
      await this.#fillFile(prompt.file, text);
    } else if (prompt.box.document) {
      const { uri, lineCount } = prompt.box.document;
      const edit = new vscode.WorkspaceEdit();
      edit.replace(uri, prompt.box.document.validateRange(new vscode.Range(0, 0, lineCount, 0)), text);
      await vscode.commands.executeCommand("workbench.action.chat.focusInput");
      if (!(await vscode.workspace.applyEdit(edit)))
        throw new Error("The Chat input changed meanwhile, so it was left alone.");
    } else {
      await vscode.commands.executeCommand("workbench.action.chat.open", { query: text, isPartialQuery: true });
    }
    if ("box" in prompt) await attachMentions("", text);
  }

  async #fillFile(file: vscode.TextDocument, text: string): Promise<void> {
    const editor = await vscode.window.showTextDocument(file);
    const { prompt } = await this.#server.request(protocol.status, { uri: file.uri.toString() });
    if (!prompt) throw new Error("This chat has no open prompt to fill.");
    const range = new vscode.Range(prompt.start.line, prompt.start.character, prompt.end.line, prompt.end.character);
    // Under a header that ends the file, the prompt's line does not exist yet.
    const lead =
      range.start.line >= file.lineCount
        ? "\n"
        : /\S$/.test(file.lineAt(range.start.line).text.slice(0, range.start.character))
          ? " "
          : "";
    await editor.insertSnippet(new vscode.SnippetString().appendText(lead + text), file.validateRange(range));
  }
}
