import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Request {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: string | { text?: string }[] }[];
}

/** A stand-in for the agent's provider, in Anthropic's dialect, which both agents speak. */
export class Model {
  /** The reply to each prompt. Any other gets "Done." */
  readonly replies = new Map<string, string>();
  /** What predict-lsp is told when it borrows the model. */
  guess = "";
  /** The requests that predict-lsp made. */
  readonly lent: Request[] = [];
  /** The prompts that the agent sent. */
  readonly prompts: string[] = [];
  readonly #server = createServer((request, response) => {
    if (!/\/messages(\?|$)/.test(request.url ?? "")) response.writeHead(404).end();
    else void json(request).then((body) => this.#answer(body as Request, response));
  });

  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #reply(request: Request): string {
    if (!request.tools?.length) {
      if (!JSON.stringify(request).includes("probability")) return "A title";
      this.lent.push(request);
      return this.guess;
    }
    const content = request.messages.findLast(({ role }) => role === "user")?.content ?? "";
    const texts = typeof content === "string" ? [content] : content.map(({ text }) => text ?? "");
    const prompt = texts.findLast((text) => !text.startsWith("<"))?.trim() ?? "";
    this.prompts.push(prompt);
    return this.replies.get(prompt) ?? "Done.";
  }

  #answer(request: Request, response: ServerResponse): void {
    const text = this.#reply(request);
    const usage = { input_tokens: 9, output_tokens: 3 };
    const message = {
      id: `msg_${crypto.randomUUID()}`,
      type: "message",
      role: "assistant",
      model: request.model,
      usage,
    };
    if (!request.stream) {
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ ...message, content: [{ type: "text", text }], stop_reason: "end_turn" }));
      return;
    }
    const events = [
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
      { type: "message_stop" },
    ];
    response.setHeader("content-type", "text/event-stream");
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }
}
