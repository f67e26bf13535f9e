import assert from "node:assert/strict";
import { test } from "node:test";
import { converse, habit, offer, prepare, step, withoutServer } from "./shared.ts";
import { Terminal } from "./terminal.ts";

test("a sitting in Claude Code", async (t) => {
  const terminal = await Terminal.for("claude-code");
  prepare(t, terminal, "claude-code");
  terminal.start("claude");
  await converse(t, terminal);
});

test("Claude Code's sessions", async (t) => {
  const terminal = await Terminal.for("claude-code");
  prepare(t, terminal, "claude-code");
  assert.match(terminal.predict("setup", "--install", "claude-code"), /^Installed/, "a second time, as for an update");
  const before = terminal.remembered();
  terminal.start("claude");
  await terminal.ghost("", /^tidy/);

  await step(t, "a rewound conversation", async () => {
    await terminal.command("fix the rounding", offer);
    await terminal.ghost("", /^yes/);
    await terminal.command("tidy the imports", "Done.");
    await terminal.ghost("", habit);
    await terminal.command("/rewind", "(current)");
    terminal.press("Up");
    await terminal.sees("❯ tidy the imports No code changes");
    terminal.press("Enter");
    await terminal.sees("Restore conversation");
    await terminal.answer("Enter", (screen) => !screen.includes("Restore conversation"));
    await terminal.until("the prompt to come back", () => terminal.box()?.typed === "tidy the imports");
    terminal.press("C-u");
    await terminal.ghost("", /^yes/);
  });

  await step(t, "follow-ups", async () => {
    await terminal.command("/predict follow-ups", "Which follow-up");
    await terminal.answer("Enter", (screen) => !screen.includes("Which follow-up"));
    await terminal.until("it to be in the box", () => terminal.box()?.typed.includes("tests"));
    terminal.press("C-u");
  });

  await step(t, "forked, new and resumed conversations", async () => {
    await terminal.command("/branch", "Branched session");
    await terminal.ghost("", /^yes/);
    terminal.model.replies.set("explain it first", "It used floats. Shall I add the tests now?");
    await terminal.command("explain it first", "It used floats.");
    await terminal.ghost("", /^yes/);
    await terminal.send("/clear");
    await terminal.ghost("", /^tidy/);
    await terminal.command("/resume", "(Branch)");
    await terminal.sees("❯ fix the rounding (Branch)");
    terminal.press("Enter");
    await terminal.ghost("", /^yes/);
    assert.equal(terminal.remembered(), before + 3);
    await terminal.quit();
    terminal.predict("import");
    assert.equal(terminal.predict("history").match(/fix the rounding|explain it first/g)?.length, 2);
  });

  await step(t, "a missing server costs one message", () => withoutServer(terminal, "claude"));
});
