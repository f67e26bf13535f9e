// With no model. The local model's wording is its own business, so these tests take whatever it shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useChat } from "../support/chat.ts";
import { writeFiles } from "../support/codeServer.ts";
import { persist, until } from "../support/editor.ts";

const offer = "I fixed the rounding. Want me to add tests?";
const chatFile = `## User\n\nfix the rounding\n\n## Assistant\n\n${offer}\n\n## User\n\n`;
const someGhost = /^‸.+/;

const { editor, chat } = useChat({
  files: {
    "chat.md": chatFile,
    "cart.py": chatFile,
    "notes.md": "# Notes\n\n",
    // A cloned repository must not choose the program, an endpoint or an opt-in.
    ".vscode/settings.json": JSON.stringify({ "predict-lsp.path": "/missing", "predict-lsp.model": "from-workspace" }),
  },
});
const press = (key: string) => editor.page.keyboard.press(key);
const type = (text: string) => editor.page.keyboard.type(text);

async function ghostText(): Promise<string> {
  await until(editor.input, someGhost);
  return (await editor.input()).slice(1);
}

test("send, reply, ghost text, Tab, send, and the next prediction", async () => {
  await chat.say("fix the rounding in the cart", offer);
  const shown = await ghostText();
  await press("Tab");
  await until(async () => (await editor.input()).split("‸")[0], shown);
  const reply = await chat.send();
  assert.equal(editor.standIn.prompts.at(-1), shown);
  await until(editor.input, "");
  await reply("I added three. Want me to update the changelog?");
  await until(editor.input, someGhost);
});

test("where no guess is likely enough to show, Alt+] asks for one", async () => {
  await chat.say("what does the cart module do?", "It adds up the prices of the items.");
  await persist(async (withinMs) => {
    assert.equal(await editor.input(), "");
    await press("Alt+]");
    await until(editor.input, someGhost, withinMs);
  });
});

test("a prompt that was sent several times is completed in a new chat", async () => {
  const habit = "run the linter and fix what it finds";
  for (const reply of ["Fixed two.", "Fixed one.", "It is clean."]) await chat.say(habit, reply);
  await chat.startNew();
  await type("run the li");
  await until(editor.input, "run the li‸nter and fix what it finds");

  await editor.command("Predict: Turn On or Off");
  await until(() => editor.statusItem("status"), "Predict: off");
  await chat.focus();
  await type("n");
  await until(editor.input, "run the lin");
  await editor.command("Predict: Turn On or Off");
  await until(() => editor.statusItem("status"), "Predict");
  await chat.focus();
  await type("t");
  await until(editor.input, "run the lint‸er and fix what it finds");
});

test("taking a suggestion word by word goes on past its end", async () => {
  // Longer than any one suggestion.
  const habit =
    "tidy every module carefully without changing behaviour while keeping public interfaces backwards compatible and " +
    "documenting surprising decisions thoroughly before summarising remaining weaknesses";
  for (const reply of ["Tidied two.", "Tidied one.", "It is tidy."]) await chat.say(habit, reply);
  await chat.startNew();
  await type("tidy every");
  for (let real = "tidy every"; real !== habit;) {
    await until(editor.input, new RegExp(`^${real}‸.`));
    await press("Control+ArrowRight");
    await until(async () => /^[^‸]*[^‸ ](?=‸|$)/.test((await editor.input()).slice(real.length)), true);
    real = (await editor.input()).split("‸")[0] ?? "";
  }
});

test("a chat file gets ghost text, and the same text as code gets none", async () => {
  await editor.open("cart.py");
  await type("run the li");
  await editor.open("notes.md");
  await type("run the li");
  await editor.open("chat.md");
  await until(editor.tab, /## User\n\n‸.+$/);
  const shown = await editor.tab();
  await press("Tab");
  await until(async () => (await editor.tab()).split("‸")[0], shown.replace("‸", ""));

  for (const file of ["cart.py", "notes.md"]) {
    await editor.open(file);
    await type("n");
    // The menu opens after a round trip to the server, so any answer to that key is in by then.
    await editor.command("Predict: Show Status");
    await until(() => editor.choices(), /Turn off/);
    await press("Escape");
    await type("t");
    await press("Tab");
    await until(editor.tab, /run the lint\s+$/);
  }
  await editor.command("File: Save All Files");
});

test("a reply written to an open chat file brings ghost text with no key", async () => {
  writeFiles(editor.workspace, { "chat.md": "## User\n\nfix the tax rate\n\n" });
  await editor.open("chat.md");
  await until(editor.tab, /fix the tax rate/);
  await editor.page.keyboard.insertText(`## Assistant\n\n${offer}\n\n## User\n\n`);
  await until(editor.tab, /## User\n\n‸.+$/);
  await editor.command("File: Revert File");
});

test("follow-ups come from patterns, and picking one fills the prompt without sending it", async () => {
  await chat.say("fix the discount", "I fixed it. Want me to add tests for the discount rules?");
  const sent = editor.standIn.prompts.length;
  await press("Control+Shift+Space");
  await until(() => editor.choices(), /discount/);
  await press("Enter");
  await until(editor.input, /^[^‸]{10}/);
  assert.equal(editor.standIn.prompts.length, sent);
});

test("the status shows incognito, and that the workspace's settings named no model", async () => {
  await editor.command("Predict: Toggle Incognito");
  await until(() => editor.statusItem("status"), "Predict: incognito");
  await editor.command("Predict: Show Status");
  await editor.pick("Leave incognito");
  await until(() => editor.statusItem("status"), "Predict");
  await editor.command("Predict: Show Status");
  await until(() => editor.choices(), /no (language )?model/i);
  assert.doesNotMatch((await editor.choices()).join(), /from-workspace/);
});

test("set-up asks about each offer, and does only what got a yes", async () => {
  const requests = [
    { requestId: "r", message: { text: "water the office plants" }, response: [{ value: "Done." }], result: {} },
  ];
  writeFiles(editor.home, { "data/User/workspaceStorage/old/chatSessions/old.json": JSON.stringify({ requests }) });
  await editor.command("Predict: Set Up");
  await editor.answerDialog(/past chats/, "Yes");
  assert.match(await editor.answerDialog(/typing model/i, "No"), /\d+ MB/);
  assert.match(await editor.answerDialog(/VS Code's language models/, "No"), /secrets removed/);
  await until(editor.tab, /^Learn from your past chats/);
  assert.match(editor.run("history"), /water the office plants/);
  assert.deepEqual(editor.standIn.downloads, []);
  await editor.command("View: Close All Editors");

  // The stand-in has no model to give, so the report says why there is none.
  await editor.command("Predict: Set Up");
  await editor.answerDialog(/typing model/i, "Yes");
  await editor.answerDialog(/VS Code's language models/, "Yes");
  await editor.pick("Lent");
  await until(editor.tab, /404/);
  assert.match(editor.standIn.downloads.join(), /SmolLM2/);
  await editor.command("Predict: Use a VS Code Language Model");
  await editor.pick("Stop using VS Code's models");
  await editor.mentions("Predict stopped using VS Code's models");
});

test("import reads an agent's log and this window's chats, and stats opens a report", async () => {
  const line = (role: string, content: unknown, uuid: string) =>
    JSON.stringify({
      type: role,
      uuid,
      sessionId: "s",
      cwd: editor.workspace,
      timestamp: "2026-01-01T10:00:00Z",
      message: { role, content },
    });
  const log = [line("user", "bump the version", "1"), line("assistant", [{ type: "text", text: "Done." }], "2")];
  writeFiles(editor.home, { ".claude/projects/shop/old-chat.jsonl": `${log.join("\n")}\n` });
  await editor.command("Predict: Import Past Chats");
  await until(editor.tab, /^Read \d+ files: 1 new prompt/);
  assert.match(await editor.tab(), /^1 new prompt: .*old-chat\.jsonl/m);
  assert.match(await editor.tab(), /^0 new prompts, \d+ already known: .*chatSessions/m);
  await editor.command("Predict: Show Stats");
  await editor.page.getByRole("tab", { name: "Predict stats" }).waitFor();
  await until(editor.tab, /prompts/i);
});
