import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import type { Child, Choices, Host } from "../../../claude-code/client/host.ts";

interface Message {
  id?: number;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
}

/** Lets everything that is under way in memory finish. */
export async function settled(): Promise<void> {
  for (let round = 0; round < 20; round++) await setImmediate();
}

/** A server that answers `initialize` and `shutdown`, and leaves the rest to the test. */
export class FakeServer implements Child {
  readonly output = new PassThrough({ encoding: "utf8" });
  readonly heard: Message[] = [];
  readonly env: Record<string, string>;
  readonly #capabilities: object;

  constructor(env: Record<string, string> = {}, capabilities: object = {}) {
    this.env = env;
    this.#capabilities = capabilities;
  }

  write(text: string): void {
    const message = JSON.parse(text.slice(text.indexOf("{"))) as Message;
    this.heard.push(message);
    if (message.method === "initialize") this.say({ id: message.id, result: { capabilities: this.#capabilities } });
    if (message.method === "shutdown") this.say({ id: message.id, result: null });
  }

  end(): void {
    this.output.end();
  }

  say(message: Message): void {
    this.output.write(framed(message));
  }

  all(method: string): Message[] {
    return this.heard.filter((message) => message.method === method);
  }

  /** Answers a request for suggestions, by default the last, with ghost texts. */
  async suggest(ghosts: string[], request = this.all("textDocument/inlineCompletion").at(-1)): Promise<void> {
    const range = { start: { character: 0 }, end: { character: 0 } };
    const items = ghosts.map((insertText) => ({ insertText, range, command: { arguments: [insertText] } }));
    this.say({ id: request?.id, result: { items } });
    await settled();
  }
}

export function framed(message: Message): string {
  const body = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

export function fakeHost(capabilities: object = { experimental: { predict: { revision: 2 } } }) {
  const servers: FakeServer[] = [];
  const warnings: string[] = [];
  let choices: Choices = {};
  const host: Host = {
    name: "pi",
    title: "pi",
    root: "/shop",
    server: "predict-lsp",
    start: (_, env) => {
      const server = new FakeServer(env, capabilities);
      servers.push(server);
      return server;
    },
    run: () => Promise.resolve(""),
    sleep: () => new Promise(() => undefined),
    load: () => Promise.resolve(choices),
    save: (chosen) => Promise.resolve(void (choices = chosen)),
    describeModel: (name) => name,
    complete: () => Promise.resolve(""),
    warn: (message) => warnings.push(message),
    choose: () => Promise.resolve(undefined),
    fill: () => undefined,
    redraw: () => undefined,
  };
  return { host, servers, warnings };
}
