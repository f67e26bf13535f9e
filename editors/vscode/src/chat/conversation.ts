import { createHash, randomUUID } from "node:crypto";

/** What one input box is a prompt for. The server reads the turns from `transcript`. */
export interface Conversation {
  id: string;
  busy: boolean;
  /** The prompts sent. */
  prompts: string[];
  /** Whether the next prompt will be the first: the chat is empty, or was started over. */
  blank: boolean;
  /** The chat's export; absent for a chat that is empty or could not be read. */
  transcript?: string;
  /** Changes when the last turn does, but not while its reply streams in. */
  revision: string;
}

interface ExportedRequest {
  requestId: string;
  responseId?: string;
  timestamp?: number;
  responseTimestamp?: number;
  message?: { text?: string };
  result?: unknown;
  modelState?: { value: number; completedAt?: number };
  shouldBeRemovedOnSend?: unknown;
}

/** The part of VS Code's storage that is needed. */
export interface Storage {
  get(key: string): unknown;
  update(key: string, value: unknown): unknown;
}

/** A conversation that was known by something, from a time on. */
interface Known {
  id: string;
  since: number;
}

const cancelled = 2;
const mostIds = 1000;
/** In a remote window the chat's clock is another machine's. */
const clockSkewMs = 120_000;

export function emptyConversation(id: string = randomUUID()): Conversation {
  return { id, busy: false, prompts: [], blank: true, revision: "" };
}

/** Whether a prediction made for one still holds for the other. */
export function sameTurn(a: Conversation, b: Conversation): boolean {
  return a.id === b.id && a.revision === b.revision;
}

/** The conversation as it stood when its prompt number `count`, from 0, was being written. */
export function rewound({ id, prompts, transcript }: Conversation, count: number): Conversation {
  if (count === 0 || transcript === undefined) return emptyConversation(id);
  const requests = requestsOf(transcript).slice(0, count);
  return {
    id,
    busy: false,
    prompts: prompts.slice(0, count),
    blank: false,
    transcript: JSON.stringify({ requests }),
    revision: `before ${count}`,
  };
}

/**
 * Finds in a chat's export the two things that it does not state: which conversation it is, and whether a reply is
 * coming. The server remembers by id that a chat is incognito, so an id must outlast retries, edits and reloads.
 */
export class Conversations {
  readonly #storage: Storage;
  /** By the id of a chat's first request, and by a hash of its first prompt, which is all that Retry keeps. */
  readonly #known: Map<string, Known>;
  /** The empty chat that was on screen when the window closed. */
  #leftEmpty: string | undefined;
  #lastStop = "";

  constructor(storage: Storage) {
    this.#storage = storage;
    this.#known = new Map(storage.get("chats") as [string, Known][] | undefined);
    this.#leftEmpty = storage.get("emptyChat") as string | undefined;
  }

  read(transcript: string, previous: Conversation): Conversation {
    const requests = requestsOf(transcript);
    const [first, last] = [requests.at(0), requests.at(-1)];
    const leftEmpty = this.#leftEmpty;
    this.#leftEmpty = undefined;
    if (!first || !last) {
      const empty = emptyConversation(previous.prompts.length === 0 ? (leftEmpty ?? previous.id) : undefined);
      this.#keep("emptyChat", empty.id);
      return empty;
    }
    this.#keep("emptyChat", undefined);
    const busy = this.#isRunning(last);
    return {
      id: this.#identify(first, first === last),
      busy,
      prompts: requests.map(promptOf),
      blank: Boolean(first.shouldBeRemovedOnSend),
      transcript,
      revision: [last.requestId, last.responseId, busy].join(),
    };
  }

  /** Says that `prompt` may have just been sent as the first of conversation `id`. It may as well have been deleted. */
  expectOpening(id: string, prompt: string): void {
    this.#learn(hash(prompt), { id, since: Date.now() });
  }

  #identify(first: ExportedRequest, alone: boolean): string {
    const { requestId, timestamp = Date.now(), responseTimestamp = timestamp } = first;
    const opening = hash(promptOf(first));
    const expected = this.#known.get(opening);
    // A fork's requests are dated anew, but not their replies.
    const isFork = responseTimestamp < timestamp;
    const fits = expected && !isFork && timestamp > expected.since - clockSkewMs;
    const known = this.#known.get(requestId) ?? { id: fits ? expected.id : requestId, since: timestamp };
    this.#learn(requestId, known);
    if (alone) this.#learn(opening, known);
    return known.id;
  }

  #learn(key: string, known: Known): void {
    if (this.#known.get(key) === known) return;
    this.#known.delete(key);
    this.#known.set(key, known);
    this.#keep("chats", [...this.#known].slice(-mostIds));
  }

  #keep(key: string, value: unknown): void {
    if (this.#storage.get(key) !== value) this.#storage.update(key, value);
  }

  // A running reply is exported as cancelled just now, so only a second look, with the time unchanged, tells them apart.
  #isRunning({ requestId, responseId, result, modelState }: ExportedRequest): boolean {
    if (result !== undefined) return false;
    if (modelState?.value !== cancelled) return responseId === undefined;
    const stop = [requestId, modelState.completedAt].join();
    const moved = stop !== this.#lastStop;
    this.#lastStop = stop;
    return moved;
  }
}

function requestsOf(transcript: string): ExportedRequest[] {
  const { requests } = JSON.parse(transcript) as { requests?: ExportedRequest[] };
  if (!Array.isArray(requests)) throw new Error("the chat's export has no list of requests");
  return requests;
}

function promptOf({ message }: ExportedRequest): string {
  return message?.text?.trim() ?? "";
}

function hash(prompt: string): string {
  return createHash("sha256").update(prompt.trim()).digest("base64url").slice(0, 12);
}
