import { Connection } from "./connection.ts";
import { type Choices, type Completion, type Host, messageOf } from "./host.ts";

export const uri = "predict-lsp:prompt";

/** The first revision of the protocol in which a conversation stays incognito by itself. */
const revision = 2;
/** A server that keeps crashing is left alone until the person asks for it. */
const mostCrashes = 3;
const patienceMs = 30_000;

/** Either `turns` or `transcript`, which is the agent's own log, is the whole conversation so far. */
export interface Conversation {
  id: string;
  busy: boolean;
  commands: string[];
  turns?: unknown[];
  transcript?: string;
}

interface Initialized {
  capabilities?: { experimental?: { predict?: { revision?: number } } };
}

export function fileURI(path: string): string {
  const slashed = /^([a-z]:|\\\\)/i.test(path) ? path.replaceAll("\\", "/") : path;
  const escaped = encodeURI(slashed).replace(/[?#]/g, encodeURIComponent);
  return escaped.startsWith("//") ? `file:${escaped}` : `file://${escaped.startsWith("/") ? "" : "/"}${escaped}`;
}

/** Keeps a server running that knows the conversation and the person's choices. */
export class Server {
  /** Set once the server is ready, and while it runs. */
  connection: Connection | undefined;
  /** Why it does not run. */
  problem = "";
  choices: Choices = {};
  readonly #host: Host;
  readonly #changed: () => void;
  #conversation: Conversation | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #startsLeft = mostCrashes;
  #warned = false;
  #stopped = false;

  /** `changed` is called when the last suggestion may no longer be the best. */
  constructor(host: Host, changed: () => void) {
    this.#host = host;
    this.#changed = changed;
  }

  /** Resolves when the server has been told, or cannot be. */
  follow(conversation: Conversation): Promise<void> {
    return this.#inTurn(async () => {
      await this.#catchUp();
      this.#conversation = conversation;
      this.#tell();
    });
  }

  async choose(change: Choices): Promise<void> {
    await this.#host.save({ ...(await this.#host.load()), ...change });
    await this.revive();
  }

  /** Tries again to start a server that was given up on. */
  revive(): Promise<void> {
    return this.#inTurn(async () => {
      this.#startsLeft = mostCrashes;
      await this.#catchUp();
      this.#changed();
    });
  }

  async request<Result>(method: string, params: unknown): Promise<Result> {
    if (!this.connection) throw new Error(this.problem);
    return this.#patiently(this.connection.request<Result>(method, params));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.race([this.#inTurn(() => this.#quit()), this.#host.sleep(1000)]);
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(step).catch((error: unknown) => this.#fail(messageOf(error)));
    this.#queue = done;
    return done;
  }

  #patiently<Result>(answer: Promise<Result>): Promise<Result> {
    const late = this.#host.sleep(patienceMs).then(() => Promise.reject(new Error("The server does not answer.")));
    return Promise.race([answer, late]);
  }

  /** The choices are read again at each turn, since another window of the agent may have changed them. */
  async #catchUp(): Promise<void> {
    const before = this.choices;
    this.choices = await this.#host.load().catch(async (error: unknown) => {
      await this.#quit(); // what could not be read may say off
      throw error;
    });
    if (this.choices.model !== before.model) await this.#quit();
    if (this.choices.off !== before.off) {
      this.connection?.notify("workspace/didChangeConfiguration", { settings: { enabled: !this.choices.off } });
    }
    if (!this.connection && !this.#stopped && this.#startsLeft > 0) await this.#start();
  }

  async #start(): Promise<void> {
    const { off, model } = this.choices;
    // The server takes opt-ins from no editor setting. In its environment they leave the person's other editors alone.
    const lent = { PREDICT_LSP_PROVIDER: "editor", PREDICT_LSP_ALLOW_REMOTE: "true" };
    const child = this.#host.start(["--stdio"], model ? { ...lent, PREDICT_LSP_MODEL: model } : {});
    const connection = new Connection(child, (method, params, cancelled) => this.#handle(method, params, cancelled));
    const initialize = connection.request<Initialized | null>("initialize", {
      processId: null,
      clientInfo: { name: this.#host.name },
      rootUri: fileURI(this.#host.root),
      initializationOptions: { enabled: !off },
      capabilities: {
        textDocument: { inlineCompletion: {} },
        experimental: { predict: { events: true, model: true } },
      },
    });
    const answer = await this.#patiently(initialize).catch(() => undefined);
    if ((answer?.capabilities?.experimental?.predict?.revision ?? 0) < revision) {
      connection.end();
      this.#startsLeft = 0;
      const advice =
        answer === undefined
          ? `did not start. Put predict-lsp on PATH, or run: predict-lsp setup --install ${this.#host.name}`
          : "is older than this plugin. Update it, then run /predict on.";
      this.#fail(`No suggestions: ${this.#host.server} ${advice}`);
      return;
    }
    connection.notify("initialized", {});
    connection.notify("textDocument/didOpen", { textDocument: { uri, languageId: "plaintext", version: 0, text: "" } });
    this.connection = connection;
    this.#tell(); // as it stood, so that a prompt sent since is learnt
    void connection.closed.then(() => {
      if (this.connection !== connection) return;
      this.connection = undefined;
      this.#startsLeft--;
      this.#fail("The server stopped. It starts again with your next prompt; `predict-lsp doctor` may say why.");
      this.#changed();
    });
  }

  async #quit(): Promise<void> {
    const { connection } = this;
    if (!connection) return;
    this.connection = undefined;
    await this.#patiently(connection.request("shutdown")).catch(() => undefined);
    connection.notify("exit");
    connection.end();
  }

  #tell(): void {
    if (!this.#conversation) return;
    const { name: host, root } = this.#host;
    this.connection?.notify("predict/setConversation", { uri, host, root: fileURI(root), ...this.#conversation });
  }

  #fail(problem: string): void {
    this.problem = problem;
    if (!this.#warned && !this.#stopped) this.#host.warn(problem);
    this.#warned = true;
  }

  async #handle(method: string, params: unknown, cancelled: AbortSignal): Promise<unknown> {
    switch (method) {
      case "predict/complete":
        return { text: await this.#host.complete(params as Completion, cancelled) };
      case "window/showMessage":
        this.#host.warn((params as { message: string }).message);
        return null;
      case "predict/prediction":
      case "predict/clear":
      case "predict/outcome":
        if (method === "predict/prediction") this.#changed();
        return this.#host.emit?.(method.slice("predict/".length), params);
      default:
        throw new Error(`${this.#host.title} does not take ${method}.`);
    }
  }
}
