import * as vscode from "vscode";
import { InlineCompletionRequest, InlineCompletionTriggerKind } from "vscode-languageclient/node";
import type { Box } from "./chat/box.ts";
import { sameTurn } from "./chat/conversation.ts";
import type { Change, ChatPanel } from "./chat/panel.ts";
import { command } from "./command.ts";
import { askForGhostText, type Ghost, type Suggestion, suggestionOf } from "./ghost.ts";
import { plainLabel } from "./plainText.ts";
import type { Prompts } from "./prompts.ts";
import type { Server } from "./server.ts";

/**
 * The prediction for the empty Chat input, kept in the status bar. VS Code drops ghost text when focus leaves
 * the input and says nothing when it returns, so this is what a user who clicked away comes back to.
 */
export class Offer {
  readonly #item = vscode.window.createStatusBarItem("prediction", vscode.StatusBarAlignment.Right, 1001);
  readonly #server: Server;
  readonly #panel: ChatPanel;
  readonly #prompts: Prompts;
  #offered: { box: Box; suggestion: Suggestion } | undefined;

  constructor(context: vscode.ExtensionContext, server: Server, panel: ChatPanel, ghost: Ghost, prompts: Prompts) {
    this.#server = server;
    this.#panel = panel;
    this.#prompts = prompts;
    this.#item.name = "Predicted Prompt";
    this.#item.command = "predict-lsp.take";
    command(context, "take", (where) => this.#take(where === "chat"));
    command(context, "show", () => this.#showInChat());
    context.subscriptions.push(
      this.#item,
      panel.onDidEdit(() => this.#draw()),
      panel.onDidChangeConversation((change) => this.#onConversation(change)),
      panel.onDidFindLimit((limit) => limit === "unreadable" && panel.active?.text === "" && this.#fetch(panel.active)),
      server.onDidChangeState(() => this.#set(undefined)),
      server.onClear(({ uri }) => uri === panel.active?.uri && this.#set(undefined)),
      server.onPrediction((prediction) => {
        if (prediction.uri !== panel.active?.uri || prediction.conversation !== panel.active.conversation.id) return;
        this.#set(prediction);
        // With no editor to fall back on, asking can reach only the Chat input, and only if focus came back to it.
        if (panel.active.document && this.#current() && !vscode.window.activeTextEditor) void askForGhostText();
      }),
      ghost.onDidAnswer(({ document, suggestion }) => {
        if (document === panel.active?.document && document.getText() === "" && !panel.unreadable)
          this.#set(suggestion);
      }),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("predict-lsp") && this.#set(undefined),
      ),
    );
  }

  #set(suggestion: Suggestion | undefined): void {
    const box = this.#panel.active;
    this.#offered = box && suggestion && { box, suggestion };
    this.#draw();
  }

  #current(): Suggestion | undefined {
    const box = this.#panel.active;
    return box && this.#offered?.box === box && box.text === "" && !box.conversation.busy
      ? this.#offered.suggestion
      : undefined;
  }

  #draw(): void {
    const suggestion = this.#current();
    if (suggestion) {
      this.#item.text = `$(keyboard-tab) ${plainLabel(suggestion.text)}`;
      this.#item.tooltip = `${plainLabel(suggestion.text)}\n\nClick, or press Tab in the empty Chat input, to put this there. It is not sent.`;
      this.#item.show();
    } else {
      this.#item.hide();
    }
    void vscode.commands.executeCommand("setContext", "predict-lsp.offered", suggestion !== undefined);
  }

  async #onConversation({ box, previous }: Change): Promise<void> {
    this.#set(undefined);
    const { busy, prompts } = box.conversation;
    const newChat = prompts.length === 0 && previous.prompts.length > 0;
    // VS Code asks nothing when New Chat focuses the input. A hidden input never asks, and its reply may have ended unseen.
    if (busy || (!newChat && box.document)) return;
    await this.#fetch(box);
    // Drawing takes focus, so it needs something to draw. A poll may have seen another widget's chat.
    const drawable = box.document && !previous.busy && !this.#panel.unreadable && this.#prompts.inPanel;
    if (drawable && this.#current()) await this.#showInChat();
  }

  /** Asks for the empty prompt where VS Code will not. */
  async #fetch(box: Box): Promise<void> {
    const { conversation } = box;
    const answer = await this.#server
      .request(InlineCompletionRequest.type, {
        textDocument: { uri: box.uri },
        position: { line: 0, character: 0 },
        context: { triggerKind: InlineCompletionTriggerKind.Automatic },
      })
      .catch(() => null); // superseded, or the server is down, which the status item shows
    const suggestion = suggestionOf((Array.isArray(answer) ? answer : answer?.items)?.[0]);
    if (suggestion && this.#panel.active === box && sameTurn(box.conversation, conversation)) this.#set(suggestion);
  }

  async #showInChat(): Promise<void> {
    const box = await this.#prompts.focusChat();
    if (box?.document) void askForGhostText();
  }

  async #take(inChat: boolean): Promise<void> {
    const seen = this.#current();
    const box = await this.#prompts.focusChat(inChat);
    // Focusing read the conversation again, so a prediction that had gone stale unseen is gone now.
    if (!box || !seen || this.#current()?.text !== seen.text) return;
    await this.#prompts.fill({ uri: box.uri, box }, seen.text);
    if (!box.document) this.#set(undefined);
    await vscode.commands.executeCommand("predict-lsp.accepted", seen.id);
  }
}
