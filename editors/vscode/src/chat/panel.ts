import * as vscode from "vscode";
import { DidOpenTextDocumentNotification } from "vscode-languageclient/node";
import { isChatInput } from "../documents.ts";
import { errorMessage } from "../plainText.ts";
import * as protocol from "../protocol.ts";
import type { Server } from "../server.ts";
import { type Box, editedPrompt, newBox } from "./box.ts";
import { chatCommands } from "./commands.ts";
import { type Conversation, Conversations, emptyConversation, rewound, sameTurn } from "./conversation.ts";
import { ChatExport } from "./export.ts";

export interface Change {
  box: Box;
  previous: Conversation;
}

const pollMs = { least: 250, most: 2000 };
/** VS Code makes no new request for a box that has one open, and that box is the active one already. */
const alreadyHeldMs = 500;

/** Follows the conversation behind each Chat input and tells the server, also while off: it must know what to withhold. */
export class ChatPanel {
  /** The box used last, which is the one that the export describes. */
  active: Box | undefined;
  /** Whether the last attempt to read the conversation failed. */
  unreadable = false;

  readonly #server: Server;
  readonly #export: ChatExport;
  readonly #conversations: Conversations;
  readonly #boxes = new Map<string, Box>();
  /** The server remembers these too, but cannot while its store is unusable. */
  readonly #incognito = new Set<string>();
  readonly #changed = new vscode.EventEmitter<Change>();
  readonly #edited = new vscode.EventEmitter<void>();
  readonly #limited = new vscode.EventEmitter<"hidden" | "unreadable">();
  readonly onDidChangeConversation = this.#changed.event;
  readonly onDidEdit = this.#edited.event;
  readonly onDidFindLimit = this.#limited.event;
  #reads = Promise.resolve();
  #closing = Promise.resolve();
  #queued = false;
  #used: (() => void) | undefined;
  #poll: NodeJS.Timeout | undefined;
  #busySince = 0;

  constructor(context: vscode.ExtensionContext, server: Server) {
    this.#server = server;
    this.#export = new ChatExport(context);
    this.#conversations = new Conversations(context.workspaceState);
    server.middleware.didOpen = async (document, next) => {
      await next(document);
      if (isChatInput(document)) this.#tell(this.#box(document));
    };
    server.middleware.didClose = (document, next) =>
      isChatInput(document) ? this.#closing.then(() => next(document)) : next(document);
    context.subscriptions.push(
      vscode.workspace.onDidChangeTextDocument((event) => this.#onEdit(event)),
      vscode.workspace.onDidCloseTextDocument((document) => this.#onClose(document)),
      server.onDidChangeState(() => this.active && !this.active.document && this.#openStandIn(this.active)),
      { dispose: () => clearTimeout(this.#poll) },
    );
  }

  /** Whether VS Code shows extensions any Chat input. */
  get visible(): boolean {
    return vscode.workspace.textDocuments.some(isChatInput);
  }

  /** The box of a document that is being typed in, once the server knows its conversation. */
  async use(document: vscode.TextDocument): Promise<Box> {
    const box = this.#box(document);
    if (this.active !== box) box.read = undefined;
    this.active = box;
    this.#used?.();
    await (box.read ??= this.refresh());
    return box;
  }

  /** Waits until a box is used or `ask` ends, whichever is first: the request that it makes may be held for long. */
  async nextUse(ask: () => Promise<void>): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#used = resolve;
      ask().then(resolve, resolve);
      setTimeout(resolve, alreadyHeldMs);
    });
  }

  /** Reads the conversation again. Reads take turns, and callers share one that has not begun. */
  refresh(): Promise<void> {
    if (!this.#queued) {
      this.#queued = true;
      this.#reads = this.#reads.then(() => {
        this.#queued = false;
        return this.#read();
      });
    }
    return this.#reads;
  }

  setIncognito(box: Box, incognito: boolean): void {
    if (incognito) this.#incognito.add(box.conversation.id);
    else this.#incognito.delete(box.conversation.id);
    this.#tell(box, incognito);
  }

  #box(document: vscode.TextDocument): Box {
    const uri = document.uri.toString();
    const box = this.#boxes.get(uri) ?? newBox(uri, document);
    this.#boxes.set(uri, box);
    return box;
  }

  // Sending, a new chat and a switch each replace the whole text, even empty text. No other event announces them.
  #onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const [change] = contentChanges;
    if (!change || !isChatInput(document)) return;
    const box = this.#box(document);
    const before = box.text;
    box.text = document.getText();
    if (document.version === 2 && !box.read) box.edits = this.#editedPrompt(box);
    if (this.active !== box || change.text === box.text) {
      const firstKey = this.active === box && before === "" && box.text.length === 1;
      this.active = box;
      if (box.text === "" && before !== "") this.#mayHaveSent(box, before);
      const read = this.refresh();
      // The first key only checks for a retry or a restored checkpoint, which is too rare to make it wait.
      if (!firstKey) box.read = read;
    }
    this.#edited.fire();
  }

  #mayHaveSent(box: Box, text: string): void {
    const expect = () => {
      if (box.conversation.blank) this.#conversations.expectOpening(box.conversation.id, text);
    };
    expect();
    // On a slow machine, that this is a new chat may not have been read yet.
    void box.read?.then(expect);
  }

  #editedPrompt(box: Box): Box["edits"] {
    const chats = [this.active ?? [], ...this.#boxes.values()].flat();
    const edits = editedPrompt(box.text, chats);
    if (edits) this.#update(box, rewound(edits.chat.conversation, edits.prompt));
    return edits;
  }

  #onClose(document: vscode.TextDocument): void {
    const box = this.#boxes.get(document.uri.toString());
    if (!box) return;
    this.#boxes.delete(box.uri);
    if (this.active === box) this.active = box.edits?.chat;
    if (box.edits) this.#closing = this.#finishEdit(box, box.edits);
    this.#edited.fire();
  }

  /** Sending an edited prompt closes its input. The server keeps that open until it has seen the prompt arrive. */
  async #finishEdit(box: Box, { chat, prompt }: NonNullable<Box["edits"]>): Promise<void> {
    const before = chat.conversation;
    if (prompt === 0) this.#conversations.expectOpening(before.id, box.text);
    await (chat.read = this.refresh());
    const { id, prompts } = chat.conversation;
    const resent = prompts.length === prompt + 1 && prompts[prompt] === box.text.trim();
    if (id === before.id && resent && before.prompts[prompt] !== prompts[prompt])
      this.#tell({ ...box, conversation: { ...chat.conversation, busy: true } });
  }

  async #read(): Promise<void> {
    clearTimeout(this.#poll);
    try {
      const transcript = await this.#export.read();
      const box = this.active?.edits?.chat ?? this.active ?? (transcript === undefined ? undefined : this.#firstBox());
      if (!box) return;
      if (transcript === undefined) {
        if (box.text !== "" && this.visible) throw new Error("the export command wrote nothing");
        this.#update(box, box.conversation.prompts.length === 0 ? box.conversation : emptyConversation());
        return;
      }
      this.unreadable = false;
      this.#update(box, this.#conversations.read(transcript, box.conversation));
      if (!box.document && box.conversation.prompts.length > 0) this.#limited.fire("hidden");
    } catch (error) {
      if (!this.unreadable) this.#server.log.warn(`Cannot read the chat: ${errorMessage(error)}`);
      this.unreadable = true;
      const box = (this.active ??= this.#firstBox());
      if (box.conversation.prompts.length > 0) this.#update(box, emptyConversation());
      this.#limited.fire("unreadable");
    }
  }

  #firstBox(): Box {
    const document = vscode.workspace.textDocuments.find(isChatInput);
    if (document) return (this.active = this.#box(document));
    this.active = newBox("predict-lsp:chat-input");
    this.#openStandIn(this.active);
    return this.active;
  }

  #openStandIn(box: Box): void {
    this.#server.notify(DidOpenTextDocumentNotification.type, {
      textDocument: { uri: box.uri, languageId: "plaintext", version: 1, text: "" },
    });
    this.#tell(box);
  }

  #update(box: Box, conversation: Conversation): void {
    const previous = box.conversation;
    box.conversation = conversation;
    if (!sameTurn(conversation, previous)) {
      this.#busySince = Date.now();
      this.#tell(box);
      this.#changed.fire({ box, previous });
    }
    if (!conversation.busy) return;
    // An agent can work for minutes, and each look copies the whole chat, so the looks thin out.
    const delay = Math.min(pollMs.most, pollMs.least + (Date.now() - this.#busySince) / 50);
    this.#poll = setTimeout(() => void this.refresh(), delay);
  }

  #tell(
    { uri, conversation: { id, busy, transcript } }: Box,
    incognito: boolean | undefined = this.#incognito.has(id) || undefined,
  ): void {
    this.#server.notify(protocol.setConversation, {
      uri,
      id,
      busy,
      host: "vscode",
      incognito,
      commands: chatCommands(),
      root: vscode.workspace.workspaceFolders?.[0]?.uri.toString(),
      ...(transcript === undefined ? { turns: [] } : { transcript }),
    });
  }
}
