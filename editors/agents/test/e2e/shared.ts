import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import type { TestContext } from "node:test";
import type { Terminal } from "./terminal.ts";

export const offer = "It rounds once now. Want me to add tests?";
export const habit = "update the changelog and commit";

/** Gives the person a past, and installs the plugin as they would. */
export function prepare(t: TestContext, terminal: Terminal, agent: string, ...more: string[]): void {
  t.after(() => terminal.close());
  const agreeing = [
    "Committed. Want me to add tests?",
    "yes",
    "They pass. Shall I update the README?",
    "yes",
    "It is there.",
  ];
  terminal.remember(["tidy the imports", "Done.", habit, ...agreeing, ...more]);
  terminal.model.replies.set("fix the rounding", offer);
  assert.match(terminal.predict("setup", "--install", agent), /^Installed/);
  const { offers } = JSON.parse(terminal.predict("setup", "--json")) as { offers: { id: string; done: boolean }[] };
  assert.equal(offers.find(({ id }) => id === agent)?.done, true);
}

/** The steps of one sitting, which are the same in both agents. Each goes on from the last. */
export async function converse(t: TestContext, terminal: Terminal): Promise<void> {
  const { model } = terminal;
  const before = terminal.remembered();

  await step(t, "send, reply, ghost text, Tab, send, the next suggestion", async () => {
    await terminal.ghost("", /./);
    await terminal.send("fix the rounding");
    await terminal.sees(offer);
    const yes = await terminal.ghost("", /^yes/);
    model.replies.set(yes, "They pass. Shall I update the README?");
    terminal.press("Enter", "Tab");
    await terminal.until("Tab to accept", () => terminal.box()?.typed === yes);
    assert.deepEqual(model.prompts, ["fix the rounding"], "neither Enter nor Tab sends a suggestion");
    await terminal.send();
    await terminal.sees("They pass.");
    await terminal.ghost("", /^yes/);
    assert.deepEqual(model.prompts, ["fix the rounding", yes]);
  });

  await step(t, "ghost text while typing, which Enter leaves out", async () => {
    await terminal.type("update the ch");
    await terminal.ghost("update the ch", "angelog and commit");
    terminal.press("Tab");
    await terminal.until("Tab to accept", () => terminal.box()?.typed === habit);
    terminal.press("C-u");
    await terminal.type("update the cha");
    await terminal.ghost("update the cha", "ngelog and commit");
    await terminal.send();
    await terminal.sees("Done.");
    assert.equal(model.prompts.at(-1), "update the cha");
  });

  await step(t, "prompts are learnt once, and outcomes settle", async () => {
    await terminal.until("three prompts to be learnt", () => terminal.remembered() === before + 3);
    assert.match(terminal.predict("import"), /0 new prompts, 3 already known/);
    await terminal.send("/predict stats");
    await terminal.until("the stats", () => /accepted exactly +1 /.test(terminal.screen()));
  });

  await step(t, "the agent's menu keeps Tab", async () => {
    await terminal.type("/predi");
    await terminal.sees("Prompt suggestions");
    terminal.press("Tab");
    await terminal.until("the command to be completed", () => terminal.box()?.typed === "/predict ");
    await terminal.send("status");
    await terminal.sees("Suggestions are on.");
  });

  await step(t, "the model is lent only after both opt-ins, and in this agent alone", async () => {
    await terminal.command("/predict model auto", "Not now");
    await terminal.answer("Enter", (screen) => screen.includes("Nothing was changed."));
    assert.equal(model.lent.length, 0);
    await terminal.command("/predict model auto", "Not now");
    await terminal.answer("Down", (screen) => /[❯→] (2\. )?Allow/.test(screen));
    await terminal.answer("Enter", (screen) => !screen.includes("Not now"));
    model.guess = "0.9 | now round the refunds too";
    await terminal.until("the box", () => terminal.box());
    await terminal.send("look at the invoices");
    await terminal.ghost("", "now round the refunds too");
    assert.match(model.lent.at(-1)?.model ?? "", /haiku/);
    assert.equal(terminal.predict("config", "get", "model").trim(), "");
  });

  await step(t, "incognito and off store nothing and send nothing", async () => {
    const [remembered, lent] = [terminal.remembered(), model.lent.length];
    model.replies.set("a private matter", "Noted privately.").set("an unheard matter", "Noted unheard.");
    await terminal.command("/predict off", "Suggestions are off");
    await terminal.command("an unheard matter", "Noted unheard.");
    await terminal.command("/predict incognito", "Suggestions are off");
    await terminal.command("/predict on", "This conversation is incognito");
    await terminal.command("a private matter", "Noted privately.");
    await terminal.quit();
    terminal.predict("import");
    assert.deepEqual([terminal.remembered(), model.lent.length], [remembered, lent]);
  });
}

export async function withoutServer(terminal: Terminal, program: string): Promise<void> {
  rmSync(terminal.server);
  terminal.start(program);
  await terminal.sees("did not start");
  await terminal.command("fix the rounding", offer);
  await terminal.command("tidy the imports", "Done.");
  assert.equal(terminal.screen().match(/predict-lsp:/g)?.length, 1);
}

/** A step that fails ends its test, since the next would only wait in vain. */
export async function step(t: TestContext, name: string, run: () => Promise<void>): Promise<void> {
  let running = Promise.resolve();
  await t.test(name, () => (running = run()));
  await running;
}
