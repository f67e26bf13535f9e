import { randomUUID } from "node:crypto";

/** What one input box is a prompt for. The server reads the turns from `transcript`. */
export interface Conversation {
  id: string;
  busy: boolean;
  /** The number of prompts sent. */
  length: number;
  /** The chat's export; absent for a chat that is empty or could not be read. */
  transcript?: string;
  /** Changes when the last turn does, but not while its reply streams in. */
  revision: string;
}

interface ExportedRequest {
  requestId: string;
  responseId?: string;
  message?: { text?: string };
  result?: unknown;
  modelState?: { value: number; completedAt?: number };
}

const cancelled = 2;

export function emptyConversation(): Conversation {
  return { id: randomUUID(), busy: false, length: 0, revision: "" };
}

/** Whether a prediction made for one still holds for the other. */
export function sameTurn(a: Conversation, b: Conversation): boolean {
  return a.id === b.id && a.revision === b.revision;
}

/** Finds in a chat's export the two things that it does not state: which conversation it is, and whether a reply is coming. */
export class Conversations {
  /** The ids that chats were given while still empty, by their first request. */
  readonly #ids = new Map<string, string>();
  #lastStop = "";

  /** `sent` is the text that last left the box. It tells an empty chat's first prompt from a switch to an old chat. */
  read(transcript: string, previous: Conversation, sent: string): Conversation {
    const { requests } = JSON.parse(transcript) as { requests?: ExportedRequest[] };
    if (!Array.isArray(requests)) throw new Error("the chat's export has no list of requests");
    const first = requests.at(0);
    const last = requests.at(-1);
    if (!first || !last) return previous.length === 0 ? previous : emptyConversation();

    const begunHere = previous.length === 0 && sent.trim() !== "" && first.message?.text?.includes(sent.trim());
    const id = this.#ids.get(first.requestId) ?? (begunHere ? previous.id : first.requestId);
    this.#ids.set(first.requestId, id);
    const busy = this.#isRunning(last);
    return { id, busy, length: requests.length, transcript, revision: [last.requestId, last.responseId, busy].join() };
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
