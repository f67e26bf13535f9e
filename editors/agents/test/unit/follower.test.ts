import assert from "node:assert/strict";
import { test } from "node:test";
import type { Conversation } from "../../../claude-code/client/server.ts";
import { Follower } from "../../../claude-code/hooks/follower.ts";
import { FakeServer } from "./fake.ts";

/** A prompt is in lower case, and a reply is not. */
const turn = (content: string) => ({ role: /^[A-Z]/.test(content) ? "assistant" : "user", content });
const row = (text: string) => ({ role: turn(text).role, text });

/** Each reading of the log finds the next of `logs`, and then the last again. */
function following(...logs: string[][]) {
  const told: Conversation[] = [];
  const start = () => {
    const child = new FakeServer();
    const log = (logs.length > 1 ? logs.shift() : logs[0]) ?? [];
    log.forEach((content, time) => child.output.write(`${JSON.stringify({ ...turn(content), time })}\n`));
    return child;
  };
  const follower = new Follower(
    { start, sleep: () => Promise.resolve() },
    { follow: (conversation) => Promise.resolve(void told.push(conversation)), sending: () => undefined },
    () => Promise.resolve({ id: "one", log: "one.jsonl", commands: [], begun: true }),
  );
  const said = () => told.at(-1)?.turns?.map((turn) => (turn as { content: string }).content);
  return { follower, told, said, last: () => told.at(-1) };
}

test("a reply is waited for until it is in the log", async () => {
  const { follower, last } = following(["a", "Deploy?"], ["a", "Deploy?", "no"], ["a", "Deploy?", "no", "Left."]);
  await follower.replied("Left.");
  assert.deepEqual([last()?.turns?.length, last()?.busy], [4, false]);
});

test("a quick reply is not taken for an earlier one with the same words", async () => {
  const before = ["a", "Done."];
  const { follower, said } = following(before, before, before, [...before, "b", "Done."]);
  await follower.opened();
  await Promise.all([follower.started(true), follower.replied("Done.")]);
  assert.deepEqual(said(), ["a", "Done.", "b", "Done."]);
});

test("nothing answers an older reply when the log falls behind for good", async () => {
  const { follower, last } = following(["a", "Deploy?"]);
  await follower.replied("Left.");
  assert.equal(last()?.busy, true);
});

test("commands that get no reply are left out", async () => {
  const { follower, said } = following(["/model", "/review all", "Fine.", "/predict", "More.", "/cost"]);
  await follower.opened();
  assert.deepEqual(said(), ["/review all", "Fine.", "More."]);
});

test("a rewind cuts at the right one of equal prompts", async () => {
  const { follower, said } = following(["yes", "A", "yes", "B", "yes", "C"]);
  await follower.opened();
  await follower.rewound(["yes", "B", "yes", "C"].map(row));
  assert.deepEqual(said(), ["yes", "A"]);
});

test("nothing answers a reply after a rewind whose place is not found", async () => {
  const { follower, last } = following(["look", "Deploy?"]);
  await follower.opened();
  await follower.rewound(["look at this paste", "Deploy?"].map(row));
  assert.equal(last()?.busy, true);
});

test("a past that could not be read is not later taken for sent prompts", async () => {
  const { follower, told } = following(...Array.from({ length: 6 }, () => []), ["old", "Reply."]);
  await follower.opened();
  await follower.replied("Reply.");
  assert.deepEqual(
    told.map(({ id, busy }) => [id, busy]),
    [
      ["one", true],
      ["one:afresh", true],
      ["one", false],
    ],
  );
});
