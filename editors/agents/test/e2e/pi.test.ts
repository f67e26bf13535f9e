import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { converse, habit, offer, prepare, step, withoutServer } from "./shared.ts";
import { Terminal } from "./terminal.ts";

const wide = "請把結帳頁面的金額四捨五入到小數第二位";

/** It sets its editor after ours has started, and keeps what it hears on the bus. */
const neighbour = `
import { appendFileSync } from "node:fs";
import { CustomEditor } from "@earendil-works/pi-coding-agent";
class Labelled extends CustomEditor {
  handleInput(key) { super.handleInput(key === "§" ? "neighbour" : key); }
}
export default (pi) => {
  pi.on("resources_discover", (_, ctx) => ctx.ui.setEditorComponent((...args) => new Labelled(...args)));
  for (const name of ["prediction", "clear", "outcome"]) {
    pi.events.on("predict-lsp:" + name, () => appendFileSync(process.env.HOME + "/heard", name + "\\n"));
  }
};`;

/** It takes away the call that ours draws with, as a later pi might. */
const withoutWidgets = `export default (pi) => pi.on("session_start", (_, ctx) => void (ctx.ui.setWidget = undefined));`;

test("a sitting in pi", async (t) => {
  const terminal = await Terminal.for("pi");
  prepare(t, terminal, "pi");
  terminal.start("pi");
  await converse(t, terminal);
});

test("pi's editor and sessions", async (t) => {
  const terminal = await Terminal.for("pi");
  prepare(t, terminal, "pi", wide, "好。");
  const before = terminal.remembered();
  terminal.start("pi", "-e", terminal.write("neighbour.ts", neighbour));
  await terminal.ghost("", /./);

  await step(t, "another extension's editor keeps its keys", async () => {
    terminal.press("§");
    await terminal.until("its key to work", () => terminal.box()?.typed === "neighbour");
    terminal.press("C-u");
  });

  await step(t, "a word, and dismissing", async () => {
    await terminal.type("update the ch");
    await terminal.ghost("update the ch", "angelog and commit");
    const styled = terminal.tmux("capture-pane", "-p", "-e");
    assert.match(styled, /\[(\d+;)*(2|90|38;[\d;]+)m(.\[\d+m)*ngelog and commit/, "it is not drawn like typed text");
    terminal.press("C-Right");
    await terminal.ghost("update the changelog", " and commit");
    terminal.press("Escape");
    await terminal.ghost("update the changelog", "");
    terminal.press("C-u");
  });

  await step(t, "wide characters wrap, under a visible cursor", async () => {
    terminal.tmux("resize-window", "-x", "25");
    await terminal.type(wide.slice(0, 6));
    await terminal.ghost(wide.slice(0, 6), /^的/);
    await terminal.until("two rows", () => terminal.rows().join("|") === `${wide.slice(0, 12)}|${wide.slice(12)}`);
    terminal.press("C-u");
    terminal.tmux("resize-window", "-x", "100");
  });

  await step(t, "alternatives and follow-ups", async () => {
    await terminal.command("fix the rounding", offer);
    const first = await terminal.ghost("", /^yes/);
    terminal.press("M-Down");
    await terminal.until("another", () => ![first, "", undefined].includes(terminal.box()?.ghost));
    await terminal.command("/predict follow-ups", "Which follow-up");
    terminal.press("Enter");
    await terminal.until("it to be in the box", () => terminal.box()?.typed.includes("tests"));
    terminal.press("C-u");
    await terminal.command("yes", "Done.");
  });

  await step(t, "events go out on the bus", async () => {
    const heard = () => new Set(readFileSync(join(terminal.home, "heard"), "utf8").trim().split("\n"));
    await terminal.until("all three", () => heard().size === 3);
  });

  await step(t, "forked, new, resumed and rewound conversations", async () => {
    await terminal.send("/fork");
    await terminal.until("the list of prompts", () => !terminal.box());
    terminal.press("Enter");
    await terminal.until("the prompt to come back", () => terminal.box()?.typed === "yes");
    terminal.press("C-u");
    await terminal.ghost("", /^yes/);
    await terminal.command("tidy the imports", "Done.");
    await terminal.ghost("", habit);
    await terminal.command("/new", "New session");
    await terminal.ghost("", /^(?!yes|update)./);
    await terminal.quit();
    terminal.start("pi", "--continue");
    await terminal.ghost("", habit);
    await terminal.command("/tree", "Session Tree");
    terminal.press("Up", "Up", "Enter");
    await terminal.sees("No summary");
    terminal.press("Enter");
    await terminal.ghost("", /^yes/);
    assert.match(terminal.predict("import"), /: 0 new prompts.*\n$/);
    assert.equal(terminal.remembered(), before + 3);
    await terminal.quit();
  });

  await step(t, "a run without a person is not learnt", async () => {
    terminal.start("pi", "--print", "count the files");
    await terminal.until("its prompt", () => terminal.model.prompts.includes("count the files"));
    await terminal.until("it to end", () => terminal.tmux("list-sessions") === "");
    assert.equal(terminal.remembered(), before + 3);
  });

  await step(t, "a changed API costs one message", async () => {
    terminal.start("pi", "-e", terminal.write("changed.ts", withoutWidgets));
    await terminal.sees("does not work with this version of pi");
    await terminal.command("fix the rounding", offer);
    assert.equal(terminal.screen().match(/predict-lsp/g)?.length, 1);
    await terminal.quit();
  });

  await step(t, "a missing server costs one message", () => withoutServer(terminal, "pi"));
});
