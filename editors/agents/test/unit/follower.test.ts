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
    for (const content of log) child.output.write(`${JSON.stringify(turn(content))}\n`);
    return child;
  };
  const follower = new Follower(
    { start, sleep: () => Promise.resolve() },
    { follow: (conversation) => Promise.resolve(void told.push(conversation)), sending: () => undefined },
    () => Promise.resolve({ id: "one", log: "one.jsonl", commands: [], begun: true }),
  );
  return { follower, told, last: () => told.at(-1) };
}

test("a reply is waited for until it is in the log", async () => {
  const { follower, last } = following(["a", "Deploy?"], ["a", "Deploy?", "no"], ["a", "Deploy?", "no", "Left."]);
  await follower.replied("Left.");
  assert.deepEqual([last()?.turns?.length, last()?.busy], [4, false]);
});

test("nothing answers an older reply when the log falls behind for good", async () => {
  const { follower, last } = following(["a", "Deploy?"]);
  await follower.replied("Left.");
  assert.equal(last()?.busy, true);
});

test("commands that get no reply are left out", async () => {
  const { follower, last } = following(["/model", "/review all", "Fine.", "/predict", "More.", "/cost"]);
  await follower.opened();
  assert.deepEqual(last()?.turns, ["/review all", "Fine.", "More."].map(turn));
});

test("a rewind cuts at the right one of equal prompts", async () => {
  const { follower, last } = following(["yes", "A", "yes", "B", "yes", "C"]);
  await follower.opened();
  await follower.rewound(["yes", "B", "yes", "C"].map(row));
  assert.deepEqual(last()?.turns, ["yes", "A"].map(turn));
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
