// With a scripted model, so that the exact text is known.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useChat } from "../support/chat.ts";
import { writeFiles } from "../support/codeServer.ts";
import { persist, until } from "../support/editor.ts";

const { editor, chat } = useChat({
  files: {
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "shelf.py": "books = []\n",
    ".github/prompts/ship.prompt.md": "---\nargument-hint: what to ship\n---\nShip it.\n",
  },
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

async function hintIsOutOfSight(): Promise<boolean | null> {
  const input = editor.page.locator(".interactive-input-editor").first();
  const [box, hint] = [await input.boundingBox(), await input.locator(".ced-chat-session-detail-4").boundingBox()];
  return box && hint && hint.x > box.x + box.width;
}

test("Tab inserts exactly what was shown, as one undo step, with the placeholder out of sight", async () => {
  const text = "print the $1 coupon as ${price} \\ unit";
  await predict("coupon", text);
  await until(hintIsOutOfSight, true);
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

test("Chinese is taken a word at a time", async () => {
  script("然后给购物车添加测试");
  await chat.say("请重写购物车的计算", "购物车的计算已经重写好了。");
  await until(editor.input, "‸然后给购物车添加测试");
  await press("Control+ArrowRight");
  await until(editor.input, "然后‸给购物车添加测试");
});

test("after a command, ghost text pushes VS Code's hint out of sight", async () => {
  await predict("gift card", "/ship the gift cards today");
  await type("/ship ");
  await until(editor.inputWithoutList, "/ship ‸the gift cards today");
  await until(hintIsOutOfSight, true);
  await press("Control+ArrowRight");
  await until(editor.input, "/ship the‸ gift cards today");
  await press("Tab");
  await until(real, "/ship the gift cards today");
  // A click on the command would open its file, and take the focus from the next test.
  await press("Control+a");
  await press("Backspace");
  await until(real, "");
});

test("a completed #file: is attached", async () => {
  writeFiles(editor.workspace, { "shelf.py": "books = [1]\n" });
  await predict("shelf", "sort the books in #file:shelf.py");
  await type("sort the books in #file:sh");
  await until(editor.inputWithoutList, "sort the books in #file:sh‸elf.py");
  await press("Tab");
  await editor.page.locator(".chat-attached-context-attachment:not(.implicit)", { hasText: "shelf.py" }).waitFor();
  await (
    await chat.send()
  )("Sorted.");
});

test("nothing is suggested or asked while a reply streams in, and then it is read whole", async () => {
  script("now archive the old ledgers");
  await type("rewrite the ledger calculation");
  const end = await chat.send();
  await chat.stream("I read the ledger. Want me to add tests?");
  await chat.stream("First I will rewrite it.");
  await until(async () => `${await editor.input()}${await offered()}`, "");
  await end("The ledger is rewritten.");
  await until(editor.input, "‸now archive the old ledgers");
  const asked = editor.standIn.requests.filter((request) => request.includes("the ledger calculation"));
  assert.ok(asked.every((request) => request.includes("The ledger is rewritten.")));
});

test("editing an earlier prompt answers the reply before it, and the edited prompt is learnt", async () => {
  editor.standIn.model = ({ messages }) => ({
    content: JSON.stringify(messages).includes("The bonus is paid")
      ? "mail the bonus slips"
      : "double the winter bonus",
  });
  await chat.say("rewrite the bonus calculation", "The bonus calculation is rewritten.");
  await chat.say("pay the bonus", "The bonus is paid.");
  await until(editor.input, "‸mail the bonus slips");
  await chat.edit("pay the bonus");
  await persist(async (withinMs) => {
    await type("x");
    await press("Backspace");
    await until(editor.editedInput, "‸double the winter bonus", withinMs);
  });
  await chat.say("halve the summer bonus", "It is halved.");
  await until(() => editor.run("history"), /halve the summer bonus/);
});

test("follow-ups list the local ones while the model hangs, and then say why it had no part", async () => {
  const { promise, reject } = Promise.withResolvers<never>();
  editor.standIn.model = () => promise;
  await chat.say("fix the rebate", "I fixed it. Want me to add tests for the rebate rules?");
  await press("Control+Shift+Space");
  await until(() => editor.choices(), /rebate/);
  reject(new Error("the connection is lost"));
  await until(() => editor.page.locator(".quick-input-message").innerText(), /127\.0\.0\.1/);
  await until(() => editor.choices(), /rebate/);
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
  await chat.reopen("loyalty");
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

test("a refused key shows in the status, and the key from its offer reaches the endpoint", async () => {
  editor.standIn.key = "test-key";
  await chat.say("rewrite the levy calculation", "The levy calculation is rewritten.");
  await until(() => editor.statusItem("status"), "Predict: model failed");
  assert.equal(await editor.page.locator(".notification-toast").count(), 1);
  await editor.answerNotification("Set API Key");
  await editor.page.locator(".quick-input-box input[type=password]").fill("test-key");
  await press("Enter");
  await editor.mentions("Predict is using the new key");
  await chat.focus();
  await predict("margin", "show the margin to admins only");
  await until(() => editor.statusItem("status"), "Predict");
});

test("one command lends VS Code's own model, and stopping brings back the user's", async () => {
  editor.standIn.lent = () => "round the surcharge to whole cents";
  await editor.command("Predict: Use a VS Code Language Model");
  await editor.pick("Lent");
  await editor.mentions("Predict is using Lent");
  await chat.focus();
  await chat.say("rewrite the surcharge calculation", "The surcharge calculation is rewritten.");
  await until(editor.input, "‸round the surcharge to whole cents");

  await editor.command("Predict: Use a VS Code Language Model");
  await editor.pick("Stop using VS Code's models");
  await editor.mentions("Predict stopped using VS Code's models");
  await chat.focus();
  await predict("postage", "weigh the parcel before the postage");
  assert.match(editor.standIn.requests.at(-1) ?? "", /"model":"stand-in"/);
});
