import assert from "node:assert/strict";
import { test } from "node:test";
import { Conversations, emptyConversation } from "../../src/chat/conversation.ts";

const request = (id: string, text: string, rest: object = { result: {}, modelState: { value: 1 } }) => ({
  requestId: id,
  responseId: `reply to ${id}`,
  message: { text },
  ...rest,
});
const stoppedAt = (completedAt: number) => ({ modelState: { value: 2, completedAt } });
const chat = (...requests: object[]) => JSON.stringify({ requests });

test("a chat keeps its id from empty onward, and after a visit to another", () => {
  const conversations = new Conversations();
  const empty = emptyConversation();
  assert.equal(conversations.read(chat(), empty, "").id, empty.id);
  const begun = conversations.read(chat(request("a", "fix it")), empty, "fix it\n");
  assert.equal(begun.id, empty.id);
  const other = conversations.read(chat(request("b", "fix it")), begun, "fix it");
  assert.notEqual(other.id, empty.id);
  assert.equal(conversations.read(chat(request("a", "fix it"), request("c", "thanks")), other, "").id, empty.id);
});

test("an old chat opened from an empty one is not its first prompt", () => {
  for (const draft of ["", "an abandoned draft"]) {
    const empty = emptyConversation();
    assert.notEqual(new Conversations().read(chat(request("a", "fix it")), empty, draft).id, empty.id);
  }
});

test("a new chat gets a new id", () => {
  const conversations = new Conversations();
  const old = conversations.read(chat(request("a", "fix it")), emptyConversation(), "fix it");
  assert.notEqual(conversations.read(chat(), old, "fix it").id, old.id);
});

test("a reply is coming while its stop time moves, and was cancelled once it stands still", () => {
  const conversations = new Conversations();
  const looks = [1, 2, 3, 3].map((time) =>
    conversations.read(chat(request("a", "go", stoppedAt(time))), emptyConversation(), ""),
  );
  assert.deepEqual(
    looks.map(({ busy }) => busy),
    [true, true, true, false],
  );
  assert.equal(new Set(looks.map(({ revision }) => revision)).size, 2);
});

test("a reply with a result has ended", () => {
  const failed = request("a", "go", { ...stoppedAt(1), result: { errorDetails: {} } });
  assert.equal(new Conversations().read(chat(failed), emptyConversation(), "").busy, false);
});

test("an export of another shape is an error, not an empty chat", () => {
  assert.throws(() => new Conversations().read('{"turns": []}', emptyConversation(), ""), /no list of requests/);
});
