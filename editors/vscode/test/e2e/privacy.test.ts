// Every private turn holds the word "zebra", which must reach neither the store nor the model, by any route.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useChat } from "../support/chat.ts";
import { until } from "../support/editor.ts";

const { editor, chat } = useChat({
  files: { "cart.py": "prices = []\n" },
  settings: ({ url }) => ({ "predict-lsp.base_url": `${url}/v1`, "predict-lsp.model": "stand-in" }),
  config: "timeout_ms = 120000\n",
});
const statusIs = (text: string) => until(() => editor.statusItem("status"), text);
const stored = () => editor.run("history", "--digests");
const sent = () => editor.standIn.requests.join("\n");
const leaks = (text: string) => text.match(/.{0,30}zebra.{0,30}/g) ?? [];

async function switchTo(title: string, status: string): Promise<void> {
  await editor.command(`Predict: ${title}`);
  await statusIs(status);
  await chat.focus();
}

let openTurns = 0;

/** Has an ordinary turn in this chat. Once that is stored and sent, a leak of any before it would have been too. */
async function assertNoLeak(): Promise<void> {
  const prompt = `count the ${++openTurns} open orders`;
  editor.standIn.model = () => ({ content: `now close the ${openTurns} orders` });
  await chat.focus();
  await chat.say(prompt, "They are counted.");
  await until(sent, new RegExp(prompt));
  await until(stored, new RegExp(prompt));
  assert.deepEqual({ sent: leaks(sent()), stored: leaks(stored()) }, { sent: [], stored: [] });
}

/** Waits until VS Code has saved `prompt`, as it does when its chat is left. */
async function leaveSaved(prompt: string): Promise<void> {
  await chat.startNew();
  const logs = () => globSync(join(editor.home, "data/User/workspaceStorage/*/chatSessions/*"));
  await until(() => logs().some((log) => readFileSync(log, "utf8").includes(prompt)), true);
}

async function assertNotImported(prompt: string): Promise<void> {
  await leaveSaved(prompt);
  await editor.command("Predict: Import Past Chats");
  await until(editor.tab, /chatSessions/);
  await editor.command("View: Close All Editors");
  assert.deepEqual(leaks(stored()), []);
}

test("turns made while off stay private when it is on again, and after a fork and an import", async () => {
  await switchTo("Turn On or Off", "Predict: off");
  await chat.say("feed the zebra at noon", "The zebra is fed.");
  await switchTo("Turn On or Off", "Predict");
  await assertNoLeak();
  await chat.fork();
  await assertNoLeak();
  await assertNotImported("feed the zebra at noon");
});

test("turns made while incognito stay private after a retry, an edit and an import", async () => {
  await switchTo("Toggle Incognito", "Predict: incognito");
  await chat.say("wash the zebra with soap", "The zebra is washed.");
  await switchTo("Toggle Incognito", "Predict");
  await chat.retry("The zebra is washed again.");
  await assertNoLeak();
  await chat.edit("wash the zebra with soap");
  await chat.say("wash the zebra with water", "The zebra is rinsed.");
  await assertNoLeak();
  await assertNotImported("wash the zebra with water");
});

test("a chat stays incognito through retry, edit, switching, fork and reload, until it is left", async () => {
  await switchTo("Make This Chat Incognito", "Predict: incognito");
  await chat.say("paint the zebra blue", "The zebra is blue.");
  // Nothing tells the extension of this retry before the chat is left.
  await chat.retry("The zebra is navy.");
  await chat.startNew();
  await statusIs("Predict");
  await chat.reopen("paint the zebra blue");
  await statusIs("Predict: incognito");

  await chat.edit("paint the zebra blue");
  await chat.say("paint the zebra green", "The zebra is green.");
  await chat.focus();
  await chat.say("dry the zebra", "The zebra is dry.");
  await chat.fork();
  await chat.say("brush the zebra", "The zebra is brushed.");
  await statusIs("Predict: incognito");

  await leaveSaved("brush the zebra");
  await editor.reload();
  await chat.reopen("brush the zebra");
  await chat.say("walk the zebra", "The zebra is walked.");
  await statusIs("Predict: incognito");

  await editor.command("Predict: Show Status");
  await editor.pick("Leave incognito");
  await statusIs("Predict");
  await assertNoLeak();
  await assertNotImported("walk the zebra");
});

test("Toggle Incognito leaves an incognito chat, and deleted text is no send", async () => {
  await switchTo("Make This Chat Incognito", "Predict: incognito");
  await chat.say("ride the zebra home", "The zebra is home.");
  await switchTo("Toggle Incognito", "Predict");
  await chat.startNew();
  await editor.page.keyboard.type("r");
  await until(editor.input, /^r/);
  await editor.page.keyboard.press("Backspace");
  await chat.reopen("ride the zebra home");
  await assertNoLeak();
});
