import { afterEach, after, before, beforeEach } from "node:test";
import { Editor, type Setup, until } from "./editor.ts";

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
    await this.#editor.page.locator(".interactive-input-editor").first().click();
  }

  async clear(): Promise<void> {
    await this.focus();
    await this.#editor.page.keyboard.press("Control+a");
    await this.#editor.page.keyboard.press("Backspace");
  }

  /** An empty chat is left as it is: New Chat would give no sign of having finished, and wipe what is typed next. */
  async startNew(): Promise<void> {
    const requests = this.#editor.page.locator(".interactive-request:visible");
    await this.focus();
    if ((await requests.count()) > 0) await this.#editor.page.keyboard.press("Control+n");
    await until(() => requests.count(), 0);
    await this.focus();
  }

  /** Goes back to the newest past chat, which began with `prompt`. */
  async reopen(prompt: RegExp): Promise<void> {
    const { page } = this.#editor;
    await until(async () => {
      await this.startNew();
      await page.waitForTimeout(2000); // the list catches up only after it has been in view for a while, with no sign
      await page.locator(".agent-session-item:visible").first().click();
      return page.locator(".interactive-request:visible").first().innerText();
    }, prompt);
  }

  /** Sends what is in the input. The reply comes when the returned function is called. */
  async send(): Promise<(reply: string) => Promise<void>> {
    const { page, standIn } = this.#editor;
    const { promise, resolve } = Promise.withResolvers<string>();
    const sent = standIn.prompts.length;
    standIn.assistant = () => promise;
    await page.keyboard.press("Enter");
    await until(() => standIn.prompts.length, sent + 1);
    return async (reply) => {
      resolve(reply);
      await page.locator(".chat-most-recent-response:not(.chat-response-loading)").waitFor();
    };
  }

  async say(prompt: string, reply: string): Promise<void> {
    await this.#editor.page.keyboard.type(prompt);
    await (
      await this.send()
    )(reply);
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
    await editor.command("Notifications: Clear All Notifications");
    await chat.clear();
    await chat.startNew();
  });
  afterEach(async (t) => {
    if ("passed" in t && !t.passed) await editor.screenshot(t.name);
  });
  after(() => editor.stop());
  return { editor, chat };
}
