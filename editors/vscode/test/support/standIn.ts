import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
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
  /** The body of each request to the endpoint. */
  readonly requests: string[] = [];
  /** The paths that were asked for with GET, none of which exists. */
  readonly downloads: string[] = [];
  /** The assistant's latest reply, which the test writes and ends. */
  reply: ServerResponse | undefined;
  /** The one key that the endpoint takes, if it wants one. */
  key: string | undefined;
  lent: () => string = () => "";
  model: (request: ModelRequest) => ModelMessage | Promise<ModelMessage> = () => ({ content: "" });

  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch(() => response.destroy());
  });

  async start(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.method !== "POST") {
      this.downloads.push(request.url ?? "");
      return response.writeHead(404).end();
    }
    const body = await text(request);
    if (request.url === "/v1/chat/completions") return this.#complete(body, request.headers.authorization, response);
    if (request.url === "/lent") return response.end(this.lent());
    // Chat also asks its model for titles and the like.
    const prompt = /<userRequest>\n(.*)\n<\/userRequest>/s.exec((JSON.parse(body) as { text: string }).text)?.[1];
    if (prompt === undefined) return response.end("Chat");
    this.reply = response;
    return this.prompts.push(prompt);
  }

  async #complete(body: string, key: string | undefined, response: ServerResponse): Promise<unknown> {
    this.requests.push(body);
    if (this.key !== undefined && key !== `Bearer ${this.key}`)
      return response.writeHead(401).end(JSON.stringify({ error: { message: "Incorrect API key provided." } }));
    const message = { role: "assistant", ...(await this.model(JSON.parse(body) as ModelRequest)) };
    const choice = { index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" };
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    return response.end(JSON.stringify({ choices: [choice], usage }));
  }
}
