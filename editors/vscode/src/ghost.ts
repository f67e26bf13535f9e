import * as vscode from "vscode";
import { attachMentions } from "./chat/attach.ts";
import { type Conversation, sameTurn } from "./chat/conversation.ts";
import type { ChatPanel } from "./chat/panel.ts";
import { endsInHint, padded } from "./chat/padding.ts";
import { isChatInput } from "./documents.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";
import { unspacedWord } from "./words.ts";

export interface Suggestion {
  id: string;
  text: string;
}

/** The server's last answer, turned so that the item on screen is first. */
interface Shown {
  document: vscode.TextDocument;
  version: number;
  /** A Chat input's text at that version. */
  typed?: string;
  position: vscode.Position;
  items: vscode.InlineCompletionItem[];
  /** What a Chat input's items were made for. */
  conversation?: Conversation;
}

export interface Answer {
  document: vscode.TextDocument;
  suggestion: Suggestion | undefined;
}

const { executeCommand } = vscode.commands;

/** Passes the server's suggestions to VS Code, and reports what the keys do with them. */
export class Ghost {
  readonly #server: Server;
  readonly #panel: ChatPanel;
  readonly #answered = new vscode.EventEmitter<Answer>();
  readonly onDidAnswer = this.#answered.event;
  #shown: Shown | undefined;
  /** Set while a key redraws the last answer, so that the server is not asked again. */
  #redraw: { padded: boolean } | undefined;
  /** The id of the alternative that the user cycled to, whose text changes as they type. It stays first while it is offered. */
  #chosen: string | undefined;

  constructor(context: vscode.ExtensionContext, server: Server, panel: ChatPanel) {
    this.#server = server;
    this.#panel = panel;
    server.middleware.provideInlineCompletionItems = (...request) => this.#provide(...request);
    server.commands.set("predict-lsp.accepted", async (args, send) => {
      await Promise.all([this.#attach(this.#shown), send(args)]);
    });
    context.subscriptions.push(
      vscode.commands.registerCommand("predict-lsp.dismiss", () => this.#dismiss()),
      vscode.commands.registerCommand("predict-lsp.acceptWord", () => this.#acceptWord()),
      vscode.commands.registerCommand("predict-lsp.guess", () => this.#guess()),
      vscode.commands.registerCommand("predict-lsp.next", () => this.#cycle(1)),
      vscode.commands.registerCommand("predict-lsp.previous", () => this.#cycle(-1)),
    );
  }

  /** The suggestion last drawn for a prompt, if it still holds. Opening the palette takes it off the screen. */
  onScreen(uri: string): Suggestion | undefined {
    const shown = this.#shown;
    if (shown?.document.uri.toString() !== uri || shown.document.version !== shown.version) return undefined;
    const now = this.#panel.active?.conversation;
    return shown.conversation && now && !sameTurn(shown.conversation, now) ? undefined : suggestionOf(shown.items[0]);
  }

  async #provide(
    document: vscode.TextDocument,
    position: vscode.Position,
    context: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
    next: vscode.InlineCompletionItemProvider["provideInlineCompletionItems"],
  ): Promise<vscode.InlineCompletionItem[]> {
    const { version } = document;
    const typed = isChatInput(document) ? document.getText() : undefined;
    const emptyBox = typed === "";
    const hinted = typed !== undefined && endsInHint(typed);
    const last = this.#shown;
    if (this.#redraw && last?.document === document && last.version === version && last.position.isEqual(position)) {
      return hinted && this.#redraw.padded ? last.items.map(padded) : last.items;
    }

    const current = () => !token.isCancellationRequested && document.version === version;
    const ask = async () => {
      const answer = await next(document, position, context, token);
      return (Array.isArray(answer) ? answer : answer?.items) ?? [];
    };
    if (last?.document !== document) this.#remember(undefined);
    const box = isChatInput(document) ? await this.#panel.use(document) : undefined;
    if (box && emptyBox && current()) await this.#dropStale(box.conversation, token);
    if (!current()) return [];
    const held = emptyBox && context.triggerKind === vscode.InlineCompletionTriggerKind.Automatic;
    const items = held ? await this.#hold(document, ask, token) : await ask();
    if (!current()) return [];

    const chosen = items.findIndex((item) => suggestionOf(item)?.id === this.#chosen);
    if (chosen < 0) this.#chosen = undefined;
    const shown = {
      document,
      version,
      typed,
      position,
      items: turned(items, Math.max(chosen, 0)),
      conversation: box?.conversation,
    };
    this.#show(shown);
    return hinted ? shown.items.map(padded) : shown.items;
  }

  /**
   * VS Code leaves the old ghost text up until a request is answered, and one for the empty box can be held for long.
   * Hiding it cancels the request, if there was anything to hide, so a new one is made.
   */
  async #dropStale(conversation: Conversation, token: vscode.CancellationToken): Promise<void> {
    const last = this.#shown;
    if (!last?.conversation || last.items.length === 0 || sameTurn(last.conversation, conversation)) return;
    this.#remember(undefined);
    await executeCommand("editor.action.inlineSuggest.hide");
    if (token.isCancellationRequested) void askForGhostText();
  }

  /**
   * Keeps VS Code's request open until the empty box has a suggestion. VS Code cancels it when focus leaves,
   * so answering it is the one way to draw ghost text late that can never reach a code editor.
   */
  async #hold(
    document: vscode.TextDocument,
    ask: () => Promise<vscode.InlineCompletionItem[]>,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const uri = document.uri.toString();
    let news = Promise.withResolvers<true>();
    const wake = () => news.resolve(true);
    const listeners = vscode.Disposable.from(
      token.onCancellationRequested(wake),
      this.#server.onDidChangeState(wake),
      this.#server.onPrediction((prediction) => prediction.uri === uri && wake()),
      this.#panel.onDidChangeConversation(({ box }) => box.uri === uri && wake()),
    );
    try {
      while (!token.isCancellationRequested && this.#server.running && !this.#panel.unreadable) {
        news = Promise.withResolvers();
        const { conversation } = await this.#panel.use(document);
        const items = conversation.busy ? [] : await ask().catch(noneIfCancelled);
        const now = (await this.#panel.use(document)).conversation;
        if (items.length > 0 && sameTurn(now, conversation)) return items;
        await news.promise;
      }
      return [];
    } finally {
      listeners.dispose();
    }
  }

  #show(shown: Shown): void {
    const before = suggestionOf(this.#shown?.items[0]);
    const suggestion = suggestionOf(shown.items[0]);
    this.#remember(shown);
    if (suggestion && suggestion.id !== before?.id)
      this.#server.notify(protocol.feedback, { id: suggestion.id, action: "shown" });
    this.#answered.fire({ document: shown.document, suggestion });
  }

  #remember(shown: Shown | undefined): void {
    const showing = Boolean(shown?.items.length);
    if (showing !== Boolean(this.#shown?.items.length))
      void executeCommand("setContext", "predict-lsp.showing", showing);
    this.#shown = shown;
  }

  #report(action: "partial" | "dismissed"): void {
    const suggestion = suggestionOf(this.#shown?.items[0]);
    if (suggestion) this.#server.notify(protocol.feedback, { id: suggestion.id, action });
  }

  async #dismiss(): Promise<void> {
    this.#report("dismissed");
    if (this.#shown) this.#show({ ...this.#shown, items: [] });
    await executeCommand("editor.action.inlineSuggest.hide");
  }

  async #acceptWord(): Promise<void> {
    const shown = this.#shown;
    const item = shown?.items[0];
    const suggestion = suggestionOf(item);
    if (!shown || !item?.range || !suggestion) return;
    const { document } = shown;
    const { start } = item.range;
    const rest = () => suggestion.text.slice(document.lineAt(start.line).text.length - start.character);
    this.#report("partial");
    const unspaced = unspacedWord(rest());
    if (unspaced) {
      await executeCommand("type", { text: unspaced });
    } else {
      // VS Code takes a snippet only whole, and counts the space before a word as a word.
      if (isChatInput(document) && endsInHint(document.getText())) await this.#drawAgain({ padded: false });
      if (rest().startsWith(" ")) await executeCommand("editor.action.inlineSuggest.acceptNextWord");
      await executeCommand("editor.action.inlineSuggest.acceptNextWord");
      // It asks again after Tab, but not after the last word.
      if (rest() === "") void askForGhostText();
    }
    await this.#attach(shown);
  }

  async #attach(taken: Shown | undefined): Promise<void> {
    if (taken?.typed !== undefined) await attachMentions(taken.typed, taken.document.getText());
  }

  // VS Code's own cycling does not say which item is on screen, and counts as asking the model by hand.
  async #cycle(step: 1 | -1): Promise<void> {
    if (!this.#shown || this.#shown.items.length < 2) return;
    const items = turned(this.#shown.items, step);
    this.#chosen = suggestionOf(items[0])?.id;
    this.#show({ ...this.#shown, items });
    await this.#drawAgain({ padded: true });
  }

  /** Asks by hand, for the candidates that were too unlikely to show. Hiding first ends the request that is held. */
  async #guess(): Promise<void> {
    await executeCommand("editor.action.inlineSuggest.hide");
    await executeCommand("editor.action.inlineSuggest.trigger", { explicit: true });
  }

  async #drawAgain(redraw: { padded: boolean }): Promise<void> {
    this.#redraw = redraw;
    try {
      await executeCommand("editor.action.inlineSuggest.hide");
      await askForGhostText();
    } finally {
      this.#redraw = undefined;
    }
  }
}

/** Asks in the focused editor, or else the active one: the caller must know that neither is code. It ends when the request does. */
export async function askForGhostText(): Promise<void> {
  await executeCommand("editor.action.inlineSuggest.trigger", { explicit: false });
}

export function suggestionOf(
  item: { insertText: unknown; command?: { arguments?: unknown[] } } | undefined,
): Suggestion | undefined {
  const id = item?.command?.arguments?.[0];
  return typeof id === "string" && typeof item?.insertText === "string" ? { id, text: item.insertText } : undefined;
}

function turned<T>(items: T[], first: number): T[] {
  return [...items.slice(first), ...items.slice(0, first)];
}

function noneIfCancelled(error: unknown): never[] {
  if (error instanceof vscode.CancellationError) return [];
  throw error;
}
