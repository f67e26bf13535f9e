import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { Model } from "./model.ts";

export const editors = resolve(import.meta.dirname, "../../..");
const patienceMs = 45_000;

const escape = "\u001b";
const style = new RegExp(`${escape}\\[([\\d;]*)m`);

/** A real agent under tmux, with an empty home, a made-up key and a stand-in for its model. */
export class Terminal {
  readonly home = mkdtempSync(join(tmpdir(), "predict-agents-"));
  readonly project = join(this.home, "shop");
  /** Not on PATH, as when it was just unpacked. */
  readonly server = join(this.home, "unpacked", "predict-lsp");
  readonly model = new Model();
  readonly env: Record<string, string> = {
    HOME: this.home,
    PATH: [join(editors, "agents/node_modules/.bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    PI_OFFLINE: "1",
    PI_SKIP_VERSION_CHECK: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };

  static async for(agent: "pi" | "claude-code"): Promise<Terminal> {
    const terminal = new Terminal();
    const baseUrl = await terminal.model.listen();
    mkdirSync(terminal.project);
    terminal.write(".tmux.conf", "set -g extended-keys on\nset -g status off\nset -g exit-empty off\n");
    if (agent === "pi") {
      const models = [{ id: "large" }, { id: "haiku-1" }];
      const providers = { local: { baseUrl, api: "anthropic-messages", apiKey: "made-up", models } };
      terminal.write(".pi/agent/models.json", { providers });
      const settings = { defaultProvider: "local", defaultModel: "large", enableAnalytics: false, quietStartup: true };
      terminal.write(".pi/agent/settings.json", settings);
    } else {
      Object.assign(terminal.env, { ANTHROPIC_AUTH_TOKEN: "made-up", ANTHROPIC_BASE_URL: baseUrl });
      const projects = { [terminal.project]: { hasTrustDialogAccepted: true } };
      terminal.write(".claude.json", { hasCompletedOnboarding: true, projects });
    }
    return terminal;
  }

  write(name: string, content: string | object): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, { cwd: this.project, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  predict(...args: string[]): string {
    if (!existsSync(this.server)) {
      mkdirSync(dirname(this.server));
      copyFileSync(process.env.SERVER ?? assert.fail("SERVER must name a built predict-lsp"), this.server);
    }
    return this.run(this.server, ...args);
  }

  /** Imports each list of alternating prompts and replies as several past chats. */
  remember(...chats: string[][]): void {
    for (const [kind, turns] of chats.entries()) {
      for (let day = 1; day <= 5; day++) {
        const lines = turns.map((content, at) => {
          const time = new Date(Date.now() - day * 86_400_000 + kind * 3_600_000 + at * 60_000);
          return `${JSON.stringify({ role: at % 2 ? "assistant" : "user", content, time })}\n`;
        });
        this.write(`shop/past/${kind}-${day}.jsonl`, lines.join(""));
      }
    }
    this.predict("import", "past");
    rmSync(join(this.project, "past"), { recursive: true });
  }

  remembered(): number {
    return (JSON.parse(this.predict("stats", "--json")) as { prompts: number }).prompts;
  }

  tmux(...args: string[]): string {
    return this.run("tmux", "-u", "-S", join(this.home, "tmux"), ...args);
  }

  start(...command: string[]): void {
    this.tmux("new-session", "-d", "-x", "100", "-y", "40", "--", "env", ...command);
  }

  async quit(): Promise<void> {
    const running = () => this.tmux("list-sessions") !== "";
    await this.type("/quit");
    this.press("Enter");
    await this.until("the agent to quit", () => !running());
  }

  async close(): Promise<void> {
    const pids = existsSync(join(this.home, "tmux")) ? this.tmux("list-sessions", "-F", "#{pane_pid}") : undefined;
    if (pids !== undefined) this.tmux("kill-server");
    this.model.close();
    for (let tries = 0; tries < 100 && pids?.split("\n").some(isRunning); tries++) await setTimeout(100);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  screen(): string {
    return this.tmux("capture-pane", "-p");
  }

  /** The rows between the last two rules, with their styles. */
  #box(): string[] {
    const rows = this.tmux("capture-pane", "-p", "-e").split("\n");
    const rules = rows.flatMap((row, at) => (/^─.*─/.test(stripVTControlCharacters(row)) ? [at] : []));
    return rules.length < 2 ? [] : rows.slice((rules.at(-2) ?? 0) + 1, rules.at(-1));
  }

  /** The prompt box, row by row, with any ghost text. */
  rows(): string[] {
    return this.#box().map((row) => stripVTControlCharacters(row).replace(/^❯\s/, "").trimEnd());
  }

  /** What the prompt box shows before its cursor, and from there on. The agents draw the cursor in reverse video. */
  box(): { typed: string; ghost: string } | undefined {
    const parts = this.#box().join("\n").split(style);
    const cursor = parts.findIndex((part, at) => at % 2 === 1 && /^(\d;)*7(;|$)/.test(part));
    const text = (from: number, to?: number) =>
      parts.filter((_, at) => at % 2 === 0 && at >= from && at < (to ?? Infinity)).join("");
    if (cursor < 0) return undefined;
    return { typed: text(0, cursor).replace(/^❯\s/, ""), ghost: text(cursor).trimEnd() };
  }

  press(...keys: string[]): void {
    this.tmux("send-keys", ...keys);
  }

  /** Types, and waits for the text to be there, since an agent takes Enter in a burst of keys for a paste. */
  async type(text: string): Promise<void> {
    this.tmux("send-keys", "-l", "--", text);
    await this.until(`"${text}" to be typed`, () => this.box()?.typed.endsWith(text));
  }

  async send(text = ""): Promise<void> {
    if (text) await this.type(text);
    this.press("Enter");
    await this.until("the box to empty", () => !this.box()?.typed);
  }

  /** Sends a line, and waits for its answer. */
  async command(line: string, answer: string): Promise<void> {
    await this.send(line);
    await this.sees(answer);
  }

  /** Presses a key in a dialog until it has its effect. Claude Code's ignore keys for a moment after they open. */
  async answer(key: string, worked: (screen: string) => boolean): Promise<void> {
    let again = 0;
    await this.until(`${key} to work`, () => {
      if (worked(this.screen())) return true;
      if (Date.now() < again) return false;
      this.press(key);
      again = Date.now() + 3000;
      return false;
    });
  }

  /** Waits for ghost text after what is typed, and returns it. */
  async ghost(typed: string, expected: string | RegExp): Promise<string> {
    let ghost = "";
    await this.until(`"${typed}" with the ghost text ${String(expected)}`, () => {
      const box = this.box();
      ghost = box?.ghost ?? "";
      return box?.typed === typed && (typeof expected === "string" ? ghost === expected : expected.test(ghost));
    });
    return ghost;
  }

  sees(text: string): Promise<void> {
    return this.until(`"${text}" on screen`, () => this.screen().replace(/\s+/g, " ").includes(text));
  }

  async until(what: string, holds: () => unknown): Promise<void> {
    for (const deadline = Date.now() + patienceMs; !holds();) {
      if (Date.now() > deadline)
        assert.fail(`Gave up waiting for ${what}:\n${this.screen().trimEnd()}\n${JSON.stringify(this.box())}`);
      await setTimeout(100);
    }
  }
}

function isRunning(pid: string): boolean {
  return pid !== "" && existsSync(`/proc/${pid}/cwd`);
}
