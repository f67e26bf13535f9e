import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface ModelRequest {
  messages: { role: string; content?: string }[];
  tools?: unknown[];
}

export interface ModelMessage {
  content?: string;
  tool_calls?: unknown[];
}

/** One loopback server that plays the assistant in Chat, the model that VS Code lends, and an OpenAI-compatible endpoint. */
export class StandIn {
  url = "";
  /** The prompts that reached the assistant. */
  readonly prompts: string[] = [];
  /** The Authorization header of each request to the endpoint. */
  readonly keys: (string | undefined)[] = [];
  assistant: () => string | Promise<string> = () => "Done.";
  lent: () => string = () => "";
  model: (request: ModelRequest) => ModelMessage | Promise<ModelMessage> = () => ({ content: "" });

  readonly #server = createServer((request, response) => {
    this.#answer(request).then(
      (body) => response.end(body),
      () => response.destroy(),
    );
  });

  async start(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request: IncomingMessage): Promise<string> {
    const body: unknown = JSON.parse(await text(request));
    if (request.url === "/v1/chat/completions") {
      this.keys.push(request.headers.authorization);
      const message = { role: "assistant", ...(await this.model(body as ModelRequest)) };
      const choice = { index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" };
      return JSON.stringify({
        choices: [choice],
        usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
      });
    }
    if (request.url === "/lent") return this.lent();
    // Chat also asks its model for titles and the like.
    const prompt = /<userRequest>\n(.*)\n<\/userRequest>/s.exec((body as { text: string }).text)?.[1];
    if (prompt === undefined) return "Chat";
    this.prompts.push(prompt);
    return this.assistant();
  }
}
