import type { Host } from "./host.ts";
import { type Conversation, Server, uri } from "./server.ts";

interface Item {
  insertText: string;
  range: { start: { character: number }; end: { character: number } };
  command: { arguments: [string] };
}

interface Suggestion {
  id: string;
  /** The whole prompt, so that it stays on screen while it is typed out. */
  text: string;
}

const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** The agent's prompt box, and what is suggested for it. */
export class Prompt {
  readonly server: Server;
  readonly #host: Host;
  #text = "";
  #atEnd = true;
  /** The one to show is first. */
  #suggestions: Suggestion[] = [];
  #version = 0;
  #lastShown = "";
  /** A prompt has left the box, and the server has yet to hear of it. */
  #sending = false;
  #following = 0;

  constructor(host: Host) {
    this.#host = host;
    this.server = new Server(host, () => void this.#ask());
  }

  get text(): string {
    return this.#text;
  }

  /** What to draw after the cursor. */
  get ghost(): string {
    return this.#atEnd ? (this.#suggestions[0]?.text.slice(this.#text.length) ?? "") : "";
  }

  async follow(conversation: Conversation): Promise<void> {
    this.#following++;
    if (this.#text === "") this.#drop();
    await this.server.follow(conversation);
    this.#following--;
    this.#sending = false;
    await this.#ask();
  }

  /** Says what the box holds, and whether the cursor is at its end with no menu open. */
  edit(text: string, atEnd: boolean): void {
    if (text === this.#text && atEnd === this.#atEnd) return;
    this.#suggestions = text.startsWith(this.#text) ? this.#suggestions.filter((s) => s.text.startsWith(text)) : [];
    this.#sending &&= text === "";
    this.#text = text;
    this.#atEnd = atEnd;
    void this.#ask();
  }

  /** Keeps the ghost text as it is, whatever the answer that is on its way. */
  keep(): void {
    this.#version++;
  }

  /** Keeps the last turn's suggestion from coming back in the box that a prompt has just left. */
  sending(): void {
    this.#sending = true;
    this.#drop();
  }

  /** The ghost text was drawn. */
  shown(): void {
    const id = this.#suggestions[0]?.id;
    if (!id || id === this.#lastShown) return;
    this.#lastShown = id;
    this.#feedback("shown");
  }

  /** Returns the text for the agent to insert. */
  accept(): string {
    const params = { command: "predict-lsp.accepted", arguments: [this.#suggestions[0]?.id] };
    if (this.ghost) this.server.connection?.request("workspace/executeCommand", params).catch(() => undefined);
    return this.ghost;
  }

  acceptWord(): string {
    const word = [...words.segment(this.ghost)].find(({ isWordLike }) => isWordLike);
    const taken = word ? this.ghost.slice(0, word.index + word.segment.length) : this.ghost;
    if (taken === this.ghost) return this.accept();
    this.#feedback("partial");
    return taken;
  }

  /** Shows the next alternative. With none to show, it asks by hand. */
  next(): void {
    const [first, ...rest] = this.#suggestions;
    if (!first || rest.length === 0) return void this.#ask(true);
    this.#suggestions = [...rest, first];
    this.#host.redraw();
  }

  dismiss(): void {
    this.#feedback("dismissed");
    this.#drop();
  }

  #feedback(action: string): void {
    this.server.connection?.notify("predict/feedback", { id: this.#suggestions[0]?.id, action });
  }

  #drop(): void {
    this.#version++;
    this.#suggestions = [];
    this.#host.redraw();
  }

  async #ask(byHand = false): Promise<void> {
    const { connection } = this.server;
    if (!connection) {
      this.#drop();
      return;
    }
    const text = this.#text;
    const version = ++this.#version;
    connection.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    if (!this.#atEnd || this.#sending || this.#following > 0) return;
    const lines = text.split(/\r\n?|\n/);
    const answer = await connection
      .request<{ items: Item[] }>("textDocument/inlineCompletion", {
        textDocument: { uri },
        position: { line: lines.length - 1, character: lines.at(-1)?.length },
        context: { triggerKind: byHand ? 1 : 2 },
      })
      .catch(() => ({ items: [] }));
    if (version !== this.#version) return;
    const before = this.#suggestions[0]?.text;
    const offered = answer.items.map(({ insertText, range, command }) => ({
      id: command.arguments[0],
      text: text + insertText.slice(range.end.character - range.start.character),
    }));
    // What is on screen stays there while it is still offered, unless the person asked for another.
    const at = offered.findIndex((suggestion) => suggestion.text === before);
    const first = byHand ? at + 1 : Math.max(at, 0);
    this.#suggestions = [...offered.slice(first), ...offered.slice(0, first)];
    this.#host.redraw();
  }
}
