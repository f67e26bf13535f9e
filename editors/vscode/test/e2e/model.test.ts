// With a scripted model, so that the exact text is known.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useChat } from "../support/chat.ts";
import { until } from "../support/editor.ts";

const { editor, chat } = useChat({
  files: { "cart.py": "def total(prices):\n    return sum(prices)\n" },
  settings: ({ url }) => ({
    "predict-lsp.base_url": `${url}/v1`,
    "predict-lsp.model": "stand-in",
    "predict-lsp.wait_ms": 60_000,
  }),
  config: "timeout_ms = 120000\n",
});
const press = (key: string) => editor.page.keyboard.press(key);
const type = (text: string) => editor.page.keyboard.type(text);
const real = async () => (await editor.input()).split("‸")[0];
const offered = () => editor.statusItem("prediction");

function script(...candidates: string[]): void {
  editor.standIn.model = () => ({ content: candidates.join("\n") });
}

/** Has one exchange about `topic`, after which the model predicts `candidates`. */
async function predict(topic: string, ...candidates: [string, ...string[]]): Promise<void> {
  script(...candidates);
  await chat.say(`rewrite the ${topic} calculation`, `The ${topic} calculation is rewritten.`);
  await until(editor.input, `‸${candidates[0]}`);
}

test("Tab inserts exactly what was shown, as one undo step, with the placeholder out of sight", async () => {
  const text = "print the $1 coupon as ${price} \\ unit";
  await predict("coupon", text);
  const box = await editor.page.locator(".interactive-input-editor").first().boundingBox();
  const placeholder = await editor.page.locator(".interactive-input-editor .ced-chat-session-detail-4").boundingBox();
  assert.ok(box && placeholder && placeholder.x > box.x + box.width, "the placeholder is past the input's edge");
  await press("Tab");
  await until(real, text);
  await press("Control+z");
  await until(editor.input, `‸${text}`);
  await press("ArrowRight");
  await until(real, text);
  const reply = await chat.send();
  assert.equal(editor.standIn.prompts.at(-1), text);
  script("now translate the coupon label");
  await reply("The coupon is printed that way now.");
  await until(editor.input, "‸now translate the coupon label");
});

test("typing what is shown keeps it, a word can be taken, and anything else drops it", async () => {
  await predict("shipping", "make shipping free over fifty euros");
  await press("Control+ArrowRight");
  await until(editor.input, "make‸ shipping free over fifty euros");
  await press("Control+ArrowRight");
  await until(editor.input, "make shipping‸ free over fifty euros");
  await type(" fr");
  await until(editor.input, "make shipping fr‸ee over fifty euros");
  await type("q");
  await until(editor.input, /^make shipping frq(?!.*fifty)/);
  await chat.clear();
  await until(editor.input, "‸make shipping free over fifty euros");
  await type("mak");
  await press("Tab");
  await until(real, "make shipping free over fifty euros");
});

test("Enter sends only what was typed", async () => {
  await predict("refund", "log every refund with its reason");
  await type("log every");
  await until(editor.input, "log every‸ refund with its reason");
  const reply = await chat.send();
  assert.equal(editor.standIn.prompts.at(-1), "log every");
  await until(editor.input, "");
  await reply("Logged.");
});

test("alternatives cycle, and Escape keeps the one on screen away", async () => {
  await predict("invoice", "show the invoice number on top", "show the invoice date in the footer");
  await type("show the invoice ");
  await until(editor.input, "show the invoice ‸number on top");
  await press("Alt+]");
  await until(editor.input, "show the invoice ‸date in the footer");
  await press("Escape");
  await until(editor.input, "show the invoice ");
  await press("Backspace");
  await until(editor.input, "show the invoice‸ number on top");
  await type(" d");
  await press("Tab");
  await until(editor.input, /^show the invoice d(?!.*footer)/);
});

test("the alternative that was cycled to stays while it is typed through", async () => {
  await predict("voucher", "list the voucher codes by date", "list the voucher owners by name");
  await press("Alt+]");
  await until(editor.input, "‸list the voucher owners by name");
  await editor.page.keyboard.type("list the vou", { delay: 150 });
  await until(editor.input, "list the vou‸cher owners by name");
});

test("Escape clears the empty box and the status bar", async () => {
  await predict("deposit", "cap the deposit at ten percent");
  await press("Escape");
  await until(editor.input, "");
  await until(offered, "");
});

test("a new chat never shows the last one's prediction, and switching back does", async () => {
  await predict("loyalty", "expire loyalty points after a year");
  await chat.startNew();
  await until(async () => `${await editor.input()} ${await offered()}`, /^(?!.*loyalty points)/);
  await chat.reopen(/loyalty/);
  await chat.focus();
  await type("expire l");
  await until(editor.input, "expire l‸oyalty points after a year");
});

test("after clicking away and back the prediction is waiting, and the code got none", async () => {
  const text = "explain why $(zap) rounds the tip up";
  script(text);
  await type("rewrite the tip calculation");
  const reply = await chat.send();
  await editor.open("cart.py");
  await reply("The tip calculation is rewritten.");
  await until(async () => (await offered()).replaceAll("\u200b", ""), text);
  assert.doesNotMatch(await editor.tab(), /‸/);

  await press("Control+Alt+i");
  await until(editor.input, `‸${text}`);
  await editor.open("cart.py");
  await until(editor.input, "");
  await chat.focus();
  await press("Tab");
  await until(real, text);
  await type("!");
  await until(real, `${text}!`);
});

test("a model that answers late fills the empty box", async () => {
  const { promise, resolve } = Promise.withResolvers<{ content: string }>();
  editor.standIn.model = () => promise;
  await chat.say("rewrite the duty calculation", "The duty calculation is rewritten.");
  resolve({ content: "waive the duty on books" });
  await until(editor.input, "‸waive the duty on books");
});

test("the key from secret storage reaches the endpoint", async () => {
  await editor.command("Predict: Set API Key");
  await editor.page.locator(".quick-input-box input[type=password]").fill("test-key");
  await press("Enter");
  await editor.mentions("Predict is using the new key");
  await chat.focus();
  await predict("margin", "show the margin to admins only");
  assert.equal(editor.standIn.keys.at(-1), "Bearer test-key");
});

test("one command lends VS Code's own model", async () => {
  editor.standIn.lent = () => "round the surcharge to whole cents";
  await editor.command("Predict: Use a VS Code Language Model");
  await editor.pick("Lent");
  await editor.mentions("Predict is using Lent");
  await chat.focus();
  await chat.say("rewrite the surcharge calculation", "The surcharge calculation is rewritten.");
  await until(editor.input, "‸round the surcharge to whole cents");
});
