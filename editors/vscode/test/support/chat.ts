import { afterEach, after, before, beforeEach } from "node:test";
import { Editor, persist, type Setup, startMs, until } from "./editor.ts";

/** VS Code's Chat panel, talking to the stand-in assistant. */
export class Chat {
  readonly #editor: Editor;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** Turns down the first-run offer and has Chat load the fixture's models, which it does only when they are listed. */
  async setUp(): Promise<void> {
    const { page } = this.#editor;
    await this.#editor.answerNotification("Not Now");
    await this.#editor.command("Chat: Manage Language Models");
    await page.locator(".models-widget").getByText("Assistant", { exact: true }).waitFor();
    await page.getByRole("button", { name: /^Close Modal Editor/ }).click();
    await page.locator(".interactive-input-part").getByText("Assistant", { exact: true }).waitFor();
  }

  async focus(): Promise<void> {
    const { page } = this.#editor;
    await persist(async (timeout) => {
      // Clicking a notification can open the hover of what lay under it, which covers the input until a click elsewhere.
      if (await page.locator(".monaco-hover:visible").count()) await page.mouse.click(200, 15);
      await page.locator(".interactive-input-editor:visible").last().click({ timeout });
    });
  }

  async clear(): Promise<void> {
    await this.focus();
    await this.#editor.page.keyboard.press("Control+a");
    await this.#editor.page.keyboard.press("Backspace");
  }

  /** An empty chat is left as it is: New Chat would give no sign of having finished, and wipe what is typed next. */
  async startNew(): Promise<void> {
    await this.focus();
    if ((await this.#prompts.count()) > 0) await this.#editor.page.keyboard.press("Control+n");
    await until(() => this.#prompts.count(), 0);
    await this.focus();
  }

  /** From an empty chat, opens the newest past chat, which holds `prompt`. */
  async reopen(prompt: string): Promise<void> {
    const { page } = this.#editor;
    // The list catches up with no sign, so an older chat may be opened first, or none.
    await persist(async (timeout) => {
      await this.startNew();
      await page.locator(".agent-session-item:visible").first().click({ timeout });
      await this.#prompts.first().waitFor({ timeout });
      await this.#prompts.getByText(prompt).first().waitFor({ timeout: 500 });
    });
    await this.focus();
  }

  /** Sends what is in the input, or does whatever else makes a request. The returned function ends the reply. */
  async send(act = () => this.#editor.page.keyboard.press("Enter")): Promise<(reply: string) => Promise<void>> {
    const { page, standIn } = this.#editor;
    const sent = standIn.prompts.length;
    await act();
    await until(() => standIn.prompts.length, sent + 1, startMs); // the first request also starts the assistant
    return async (reply) => {
      for (const word of reply.split(/(?= )/)) await new Promise((written) => standIn.reply?.write(word, written));
      standIn.reply?.end();
      const ending = reply.split(" ").at(-1);
      await page.locator(".chat-most-recent-response:not(.chat-response-loading)", { hasText: ending }).waitFor();
    };
  }

  /** Writes the start of a reply, and waits until it is on screen. */
  async stream(text: string): Promise<void> {
    this.#editor.standIn.reply?.write(`${text}\n\n`);
    await this.#editor.page.locator(".chat-most-recent-response", { hasText: text }).waitFor();
  }

  async say(prompt: string, reply: string): Promise<void> {
    await this.#editor.page.keyboard.insertText(prompt.slice(0, 1));
    await this.#editor.page.keyboard.insertText(prompt.slice(1));
    const end = await this.send();
    await end(reply);
  }

  async retry(reply: string): Promise<void> {
    const last = this.#editor.page.locator(".chat-most-recent-response");
    await last.hover();
    const end = await this.send(() => last.getByRole("button", { name: "Retry" }).click());
    await end(reply);
  }

  /** Opens an input on an earlier prompt, with its text selected. */
  async edit(prompt: string): Promise<void> {
    await this.#prompts.getByText(prompt).click();
    await until(this.#editor.editedInput, new RegExp(`^${prompt}`));
    await this.#editor.page.keyboard.press("Control+a");
  }

  async fork(): Promise<void> {
    await this.focus();
    await this.#editor.page.keyboard.insertText("/fork ");
    await this.#editor.page.keyboard.press("Enter");
    await this.#editor.page.locator(".chat-view-title-label", { hasText: "Forked" }).waitFor();
    await this.clear();
  }

  get #prompts() {
    return this.#editor.page.locator(".interactive-request:visible");
  }
}

/** One VS Code for a file of tests. Each starts in a new chat, and leaves a screenshot if it fails. */
export function useChat(setup: Setup): { editor: Editor; chat: Chat } {
  const editor = new Editor();
  const chat = new Chat(editor);
  before(async () => {
    await editor.start(setup);
    await chat.setUp().catch(async (error: unknown) => {
      await editor.screenshot("set-up");
      throw error;
    });
  });
  beforeEach(async () => {
    await editor.page.keyboard.press("Escape");
    if (await editor.page.locator(".notification-list-item:visible").count())
      await editor.command("Notifications: Clear All Notifications");
    await chat.clear();
    await chat.startNew();
  });
  afterEach(async (t) => {
    if ("passed" in t && !t.passed) await editor.screenshot(t.name);
    editor.standIn.reply?.end();
  });
  after(() => editor.stop());
  return { editor, chat };
}
