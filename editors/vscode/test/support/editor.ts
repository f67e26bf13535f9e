import assert from "node:assert/strict";
import { type ChildProcess, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, globSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import { startCodeServer, stopCodeServer, writeFiles } from "./codeServer.ts";
import { StandIn } from "./standIn.ts";

const deadlineMs = 60_000;
export const startMs = 3 * deadlineMs;
const attemptMs = 8000;

export interface Setup {
  /** The workspace, committed to git. */
  files: Record<string, string>;
  /** The user's VS Code settings. */
  settings?: (standIn: StandIn) => Record<string, unknown>;
  /** The user's config.toml. */
  config?: string;
  scale?: number;
}

/** Waits until `read` gives a value that is, or matches, `want`. */
export async function until(read: () => unknown, want: unknown, withinMs = deadlineMs): Promise<void> {
  const deadline = Date.now() + withinMs;
  for (;;) {
    const got = await read();
    try {
      if (want instanceof RegExp) assert.match(String(got), want);
      else assert.deepEqual(got, want);
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await setTimeout(100);
  }
}

/** Repeats `attempt` until it passes, for what VS Code ignores until it is ready and gives no sign of that. */
export async function persist(attempt: (withinMs: number) => Promise<unknown>): Promise<void> {
  const passes = () =>
    attempt(attemptMs).then(
      () => "passed",
      (error: unknown) => error,
    );
  await until(passes, "passed");
}

/** A real VS Code in a real browser, with the packaged extension installed and nothing learnt yet. */
export class Editor {
  readonly standIn = new StandIn();
  readonly home = mkdtempSync(join(tmpdir(), "predict-lsp-"));
  readonly workspace = join(this.home, "shop");
  page!: Page;
  #codeServer: ChildProcess | undefined;
  #browser: Browser | undefined;

  async start({ files, settings, config = "", scale = 1 }: Setup): Promise<void> {
    await this.standIn.start();
    writeFiles(this.workspace, files);
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    for (const args of [
      ["init", "-b", "main"],
      ["add", "."],
      ["commit", "-m", "Start"],
    ]) {
      execFileSync("git", [...identity, ...args], {
        cwd: this.workspace,
        env: { PATH: process.env.PATH, HOME: this.home },
      });
    }
    writeFiles(this.home, {
      ".config/predict-lsp/config.toml": config,
      "data/User/chatLanguageModels.json": JSON.stringify([{ name: "Fixture", vendor: "fixture" }]),
      "data/User/settings.json": JSON.stringify({
        "workbench.startupEditor": "none",
        "workbench.reduceMotion": "on",
        "workbench.tips.enabled": false,
        "chat.tips.enabled": false,
        "chat.byokUtilityModelDefault": "mainAgent",
        "editor.cursorBlinking": "solid",
        "files.autoSave": "off",
        "git.enabled": false,
      }),
      // To VS Code this is a remote window, which takes endpoints and opt-ins from the remote machine's settings.
      "data/Machine/settings.json": JSON.stringify(settings?.(this.standIn) ?? {}),
    });
    const server = await startCodeServer(this.home, {
      FIXTURE_URL: this.standIn.url,
      HF_ENDPOINT: this.standIn.url,
    });
    this.#codeServer = server.process;
    this.#browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu"],
    });
    this.page = await this.#browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: scale });
    this.page.setDefaultTimeout(deadlineMs);
    await this.page.goto(`${server.url}/?folder=${this.workspace}`, { timeout: startMs });
    await this.#started();
  }

  async reload(): Promise<void> {
    await this.#find("Developer: Reload Window");
    await Promise.all([this.page.waitForEvent("load", { timeout: startMs }), this.page.keyboard.press("Enter")]);
    await this.#started();
  }

  async #started(): Promise<void> {
    await this.page.locator('[id="predict-lsp.predict-lsp.status"]').waitFor({ timeout: startMs });
  }

  /** Runs the extension's own copy of predict-lsp, as from a terminal. */
  run(...args: string[]): string {
    const [program = ""] = globSync(join(this.home, "extensions", "predict-lsp.predict-lsp-*", "bin", "predict-lsp"));
    return execFileSync(program, args, {
      cwd: this.workspace,
      env: { PATH: process.env.PATH, HOME: this.home },
      encoding: "utf8",
    });
  }

  async stop(): Promise<void> {
    await this.#browser?.close();
    if (this.#codeServer) await stopCodeServer(this.#codeServer);
    this.standIn.stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs a command by its title in the palette. */
  async command(title: string): Promise<void> {
    await this.#find(title, (timeout) => this.#row(title).click({ timeout }));
  }

  async #find(title: string, use = (timeout: number) => this.#row(title).waitFor({ timeout })): Promise<void> {
    // The palette closes if focus moves, as it does a moment after New Chat.
    await persist(async (timeout) => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout });
      await use(timeout);
    });
  }

  async pick(label: string): Promise<void> {
    await this.#row(label).click();
  }

  #row(label: string) {
    return this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
  }

  /** The rows of the open quick pick. */
  async choices(): Promise<string[]> {
    return this.page.locator(".quick-input-list .monaco-list-row:visible").allInnerTexts();
  }

  async open(file: string): Promise<void> {
    await this.page.locator(".explorer-folders-view").getByText(file, { exact: true }).click();
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${file}"] .view-lines`).click();
    await this.page.keyboard.press("Control+End");
  }

  async answerNotification(button: string): Promise<void> {
    await this.page.locator(".notifications-toasts").getByRole("button", { name: button, exact: true }).click();
  }

  async answerDialog(question: RegExp, button: string): Promise<string> {
    const dialog = this.page.locator(".monaco-dialog-box", { hasText: question });
    const text = await dialog.innerText();
    await dialog.getByRole("button", { name: button, exact: true }).click();
    return text;
  }

  /** Waits for a passing message in the status bar. */
  async mentions(text: string): Promise<void> {
    await this.page.locator(".statusbar").getByText(text).waitFor();
  }

  /** The text of one of the extension's status bar items; empty when it is hidden. */
  async statusItem(id: "status" | "prediction"): Promise<string> {
    return (await this.page.locator(`[id="predict-lsp.predict-lsp.${id}"]`).allInnerTexts()).join().trim();
  }

  /** What the Chat input shows, with `‸` between the real text and any ghost text. */
  input = () => this.#text(".interactive-input-editor");
  /** The same, once VS Code's own list of commands or files, which hides ghost text, is closed. */
  inputWithoutList = async () => {
    if (await this.page.locator(".suggest-widget.visible").isVisible()) await this.page.keyboard.press("Escape");
    return this.input();
  };
  /** The same for the input on an earlier prompt. */
  editedInput = () => this.#text(".chat-edit-input-container");
  /** The same for the active editor tab. */
  tab = () => this.#text(".editor-instance");

  async #text(container: string): Promise<string> {
    const text = await this.page
      .locator(`${container} .view-lines`)
      .first()
      .evaluate(
        (element, separator) => {
          const lines = [...element.querySelectorAll<HTMLElement>(".view-line")].sort(
            (a, b) => a.offsetTop - b.offsetTop,
          );
          const part = (span: Element) => (span.className.includes("ghost-text") ? "‸" : "") + span.textContent;
          return lines
            .map((line) => [...line.querySelectorAll(":scope > span > span")].map(part).join(""))
            .join(separator);
        },
        container === ".editor-instance" ? "\n" : "",
      );
    const [real = "", ...ghost] = text.replaceAll("\u00a0", " ").replaceAll("\u3000", "").split("‸");
    return ghost.length === 0 ? real : `${real}‸${ghost.join("")}`;
  }

  async screenshot(name: string): Promise<void> {
    const folder = join(import.meta.dirname, "..", "..", "test-results");
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "-")}.png`) });
  }
}
