// Working ahead and model-made follow-ups, with a scripted model and a real check command.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useChat } from "../support/chat.ts";
import { until } from "../support/editor.ts";

const cart = "export const total = (a, b) => a - b;\n";
const check = 'import { total } from "./cart.mjs";\nprocess.exit(total(2, 3) === 5 ? 0 : 1);\n';

const { editor, chat } = useChat({
  files: { "cart.mjs": cart, "check.mjs": check, "tax.mjs": "export const rate = 19;\n" },
  settings: ({ url }) => ({
    "predict-lsp.base_url": `${url}/v1`,
    "predict-lsp.model": "stand-in",
    "predict-lsp.wait_ms": 60_000,
    "predict-lsp.ahead": "draft",
    "predict-lsp.ahead_run_checks": true,
  }),
  config: `timeout_ms = 120000\nahead_read_from = 1.0\nahead_draft_from = 1.0\nahead_check_command = ${JSON.stringify([process.execPath, "check.mjs"])}\n`,
});
const onDisk = (name: string) => readFileSync(join(editor.workspace, name), "utf8");

type Call = [tool: string, args: object];

/** Has the model answer a request to draft with `calls`, and any other with `prompts`. */
function script(prompts: string[], calls: Call[]): void {
  const toolCalls = calls.map(([name, args], id) => ({
    id: String(id),
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  editor.standIn.model = ({ tools, messages }) => {
    if (!tools) return { content: prompts.join("\n") };
    return messages.at(-1)?.role === "tool" ? { content: "Done." } : { tool_calls: toolCalls };
  };
}

async function draft(prompt: string, calls: Call[], ...alternatives: string[]): Promise<void> {
  script([prompt, ...alternatives], calls);
  await chat.say(`look at the code before you ${prompt}`, "I read it and found the cause.");
  await until(editor.input, `‸${prompt}`);
  await editor.command("Predict: Draft the Predicted Turn");
}

test("a draft is checked, previewed and applied", async () => {
  await draft("fix the total and run the tests", [
    ["edit", { path: "cart.mjs", old: "a - b", new: "a + b" }],
    ["write", { path: "NEWS.md", content: "Totals add up.\n" }],
  ]);
  await until(() => editor.statusItem("status"), /draft: 2 files, \+2 -1, tests pass/);

  await editor.command("Predict: Preview Draft");
  await until(
    async () => (await editor.page.locator(".multiDiffEditor").innerText()).replaceAll("\u00a0", " "),
    /a \+ b/,
  );
  assert.equal(onDisk("cart.mjs"), cart);
  assert.ok(!existsSync(join(editor.workspace, "NEWS.md")));

  const sent = editor.standIn.prompts.length;
  await editor.answerNotification("Apply");
  await until(editor.input, /^[^‸]*cart\.mjs/);
  assert.equal(onDisk("cart.mjs"), cart.replace("a - b", "a + b"));
  assert.equal(onDisk("NEWS.md"), "Totals add up.\n");
  assert.equal(editor.standIn.prompts.length, sent);
});

test("a draft is replayed on unsaved text, which stays unsaved", async () => {
  await draft("raise the tax rate to 21", [["edit", { path: "tax.mjs", old: "19", new: "21" }]]);
  await until(() => editor.statusItem("status"), /draft: 1 file/);
  await editor.open("tax.mjs");
  await editor.page.keyboard.press("Control+Home");
  await editor.page.keyboard.insertText("let mine;\n");
  await editor.command("Predict: Apply Draft");
  await until(editor.tab, "let mine;\nexport const rate = 21;\n");
  await until(editor.input, /^[^‸]*tax\.mjs/);
  assert.equal(onDisk("tax.mjs"), "export const rate = 19;\n");
});

test("the alternative on screen is drafted, and an older preview's Apply is refused", async () => {
  const [first, second] = ["write down the opening hours", "write down the return policy"];
  await draft(first, [["write", { path: "HOURS.md", content: "Nine to five.\n" }]], second);
  await until(() => editor.statusItem("status"), /draft: 1 file, \+1/);
  await editor.command("Predict: Preview Draft");
  await editor.page.getByRole("tab", { name: `Draft: ${first}` }).waitFor();

  script([], [["write", { path: "RETURNS.md", content: "Thirty days.\nNo questions.\n" }]]);
  await editor.command("Predict: Show Prediction in Chat");
  await until(editor.input, `‸${first}`);
  await editor.page.keyboard.press("Alt+]");
  await until(editor.input, `‸${second}`);
  await editor.command("Predict: Draft the Predicted Turn");
  await until(() => editor.statusItem("status"), /draft: 1 file, \+2/);

  await editor.command("Notifications: Show Notifications");
  await editor.page.locator(".notifications-center").getByRole("button", { name: "Apply", exact: true }).click();
  await editor.page.locator(".notification-list-item .codicon-warning").first().waitFor();
  await editor.command("Predict: Apply Draft");
  await editor.page.getByRole("tab", { name: `Draft: ${second}` }).waitFor();
  assert.deepEqual(
    ["HOURS.md", "RETURNS.md"].filter((name) => existsSync(join(editor.workspace, name))),
    [],
  );

  await editor.command("Predict: Apply Draft");
  await until(editor.input, /^[^‸]*RETURNS\.md/);
  assert.equal(onDisk("RETURNS.md"), "Thirty days.\nNo questions.\n");
});

test("an empty chat lists starters", async () => {
  await editor.page.keyboard.press("Control+Shift+Space");
  await until(() => editor.page.locator(".quick-input-title").innerText(), "Starters");
  await until(() => editor.choices(), /(cart|tax)\.mjs|(NEWS|RETURNS)\.md/);
});
