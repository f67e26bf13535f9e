// This folder is shared with the pi extension. It is here because Claude Code loads nothing from outside a plugin,
// and for the same reason it uses neither Node nor the DOM.

/** A running program. Its stderr goes nowhere, since the terminal is the agent's. */
export interface Child {
  /** Its stdout. It throws if the program could not be started. */
  output: AsyncIterable<string>;
  write(text: string): void;
  /** Closes its stdin. */
  end(): void;
}

/** What the person chose with `/predict`. It holds for this agent alone. */
export interface Choices {
  off?: boolean;
  /** The model that the agent lends. It is set only after both opt-ins. */
  model?: string | undefined;
}

/** The params of `predict/complete`. */
export interface Completion {
  model: string;
  messages: { role: string; content: string }[];
  maxTokens: number;
}

/** What the client needs of an agent. */
export interface Host {
  name: "pi" | "claude-code";
  title: string;
  /** The project's folder. */
  root: string;
  /** The predict-lsp program. */
  server: string;
  start(args: string[], env: Record<string, string>): Child;
  /** Runs the server's command line in the project, and returns what it printed. */
  run(args: string[]): Promise<string>;
  sleep(ms: number): Promise<void>;
  load(): Promise<Choices>;
  save(choices: Choices): Promise<void>;
  /** Says which model a name stands for, or throws if the agent has none such. */
  describeModel(name: string): string;
  complete(request: Completion, signal: AbortSignal): Promise<string>;
  warn(message: string): void;
  /** Resolves to nothing if the person backs out. */
  choose(question: string, options: string[]): Promise<string | undefined>;
  /** Puts text in the prompt, and does not send it. */
  fill(text: string): void;
  /** The suggestion has changed. */
  redraw(): void;
  emit?(event: string, params: unknown): void;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function splitSystem({ messages }: Completion): { system: string; prompt: string } {
  const join = (system: boolean) =>
    messages
      .filter(({ role }) => (role === "system") === system)
      .map(({ content }) => content)
      .join("\n\n");
  return { system: join(true), prompt: join(false) };
}
