import type { Host } from "../client/host.ts";
import type { Prompt } from "../client/prompt.ts";
import { readLog, rewound, type Row, type Turn } from "./log.ts";

export interface Session {
  id: string;
  log: string;
  commands: string[];
  /** Whether it has had a reply. */
  begun: boolean;
}

/** Claude Code writes its log a little after it raises an event. */
const pausesMs = [0, 150, 300, 600, 1200, 2400];

/** Keeps the server's conversation the same as the one on screen. */
export class Follower {
  readonly #host: Pick<Host, "start" | "sleep">;
  readonly #prompt: Pick<Prompt, "follow" | "sending">;
  readonly #session: () => Promise<Session>;
  #turns: Turn[] = [];
  #busy = false;
  /** The last reply before the one that is coming, which may end in the same words. */
  #earlier: Turn | undefined;
  #pastUnread = false;
  #latest = 0;

  constructor(
    host: Pick<Host, "start" | "sleep">,
    prompt: Pick<Prompt, "follow" | "sending">,
    session: () => Promise<Session>,
  ) {
    this.#host = host;
    this.#prompt = prompt;
    this.#session = session;
  }

  /** The session began, or another took its place. */
  opened(): Promise<void> {
    this.#busy = false;
    this.#prompt.sending();
    return this.#read((turns, { begun }) => !begun || turns.length > 0);
  }

  /** A reply is coming. If a prompt was typed for it, that is waited for. */
  started(typed: boolean): Promise<void> {
    this.#busy = true;
    this.#earlier = this.#turns.findLast(({ role }) => role === "assistant");
    const lastPrompt = (turns: Turn[]) => JSON.stringify(turns.findLast(({ role }) => role === "user"));
    const before = lastPrompt(this.#turns);
    return this.#read((turns) => !typed || lastPrompt(turns) !== before);
  }

  replied(answer: string): Promise<void> {
    this.#busy = false;
    const ending = answer.trim().slice(-20);
    const earlier = ending && JSON.stringify(this.#earlier); // with its time
    return this.#read((turns) => {
      const last = turns.at(-1);
      if (last?.role !== "assistant" || last.status === "unfinished") return false;
      return last.content.includes(ending) && JSON.stringify(last) !== earlier;
    });
  }

  async rewound(takenBack: readonly Row[]): Promise<void> {
    this.#latest++;
    const turns = rewound(this.#turns, takenBack);
    // If the place cannot be found, busy keeps anything from answering a reply that was taken back.
    await this.#follow(await this.#session(), turns ?? this.#turns, !turns);
  }

  async #read(isCurrent: (turns: Turn[], session: Session) => boolean): Promise<void> {
    const mine = ++this.#latest;
    const session = await this.#session();
    let turns: Turn[] = [];
    let current = false;
    for (const pause of pausesMs) {
      if (pause > 0) await this.#host.sleep(pause);
      turns = await readLog(this.#host, session.log).catch(() => []);
      if (mine !== this.#latest) return;
      current = isCurrent(turns, session);
      if (current) break;
    }
    // Prompts that a followed id gains count as sent, so a past that turns up late has to be seen afresh.
    if (this.#pastUnread && turns.length > 0) void this.#follow({ ...session, id: `${session.id}:afresh` }, [], true);
    this.#pastUnread = session.begun && turns.length === 0;
    // If the log is behind, busy keeps anything from answering the older reply that it ends with.
    const behind = !current && turns.at(-1)?.role !== "user";
    await this.#follow(session, turns, this.#busy || behind);
  }

  #follow({ id, commands }: Session, turns: Turn[], busy: boolean): Promise<void> {
    this.#turns = turns;
    return this.#prompt.follow({ id, turns, busy, commands });
  }
}
