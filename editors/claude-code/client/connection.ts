import { type Child, messageOf } from "./host.ts";

interface Message {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

/** Takes a request or a notification from the server. */
export type Handler = (method: string, params: unknown, cancelled: AbortSignal) => unknown;

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const longestHeader = 200;
const requestFailed = -32803;

/** JSON-RPC over a child's pipes. The usual library needs Node and an install step, and a plugin has neither. */
export class Connection {
  /** Resolves when the server has gone, with the error if there was one. */
  readonly closed: Promise<unknown>;
  readonly #child: Child;
  readonly #handle: Handler;
  readonly #asked = new Map<Message["id"], (answer: Message) => void>();
  readonly #answering = new Map<Message["id"], AbortController>();
  #unread = new Uint8Array();
  #lastID = 0;
  #open = true;

  constructor(child: Child, handle: Handler) {
    this.#child = child;
    this.#handle = handle;
    this.closed = this.#read().catch((error: unknown) => error);
  }

  notify(method: string, params?: unknown): void {
    this.#send({ method, params });
  }

  async request<Result>(method: string, params?: unknown): Promise<Result> {
    if (!this.#open) throw new Error("The server has stopped.");
    const id = ++this.#lastID;
    const { result, error } = await new Promise<Message>((resolve) => {
      this.#asked.set(id, resolve);
      this.#send({ id, method, params });
    });
    this.#asked.delete(id);
    if (error) throw new Error(error.message);
    return result as Result;
  }

  /** The server saves what it has learnt and exits when its input ends. */
  end(): void {
    if (this.#open) this.#child.end();
    this.#open = false;
    for (const work of this.#answering.values()) work.abort();
    for (const answer of this.#asked.values()) {
      answer({ error: { code: requestFailed, message: "The server has stopped." } });
    }
  }

  #send(message: Message): void {
    if (!this.#open) return;
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.#child.write(`Content-Length: ${encoder.encode(body).length}\r\n\r\n${body}`);
  }

  async #read(): Promise<void> {
    try {
      for await (const text of this.#child.output) {
        const piece = encoder.encode(text);
        const joined = new Uint8Array(this.#unread.length + piece.length);
        joined.set(this.#unread);
        joined.set(piece, this.#unread.length);
        this.#unread = joined;
        for (let message = this.#take(); message; message = this.#take()) {
          if (this.#open) void this.#receive(message);
        }
      }
    } finally {
      this.end();
    }
  }

  #take(): Message | undefined {
    const header = /^Content-Length: (\d+)\r\n(?:.+\r\n)*\r\n/i.exec(
      decoder.decode(this.#unread.subarray(0, longestHeader)),
    );
    if (!header) {
      if (this.#unread.length >= longestHeader) throw new Error("it does not speak LSP");
      return undefined;
    }
    const end = header[0].length + Number(header[1]);
    if (this.#unread.length < end) return undefined;
    const body = decoder.decode(this.#unread.subarray(header[0].length, end));
    this.#unread = this.#unread.subarray(end);
    return JSON.parse(body) as Message;
  }

  async #receive(message: Message): Promise<void> {
    const { id, method, params } = message;
    if (method === undefined) return this.#asked.get(id)?.(message);
    if (method === "$/cancelRequest") return this.#answering.get((params as Message).id)?.abort();
    const work = new AbortController();
    if (id !== undefined) this.#answering.set(id, work);
    try {
      const result = await this.#handle(method, params, work.signal);
      if (id !== undefined) this.#send({ id, result: result ?? null });
    } catch (error) {
      if (id !== undefined) this.#send({ id, error: { code: requestFailed, message: messageOf(error) } });
    } finally {
      this.#answering.delete(id);
    }
  }
}
