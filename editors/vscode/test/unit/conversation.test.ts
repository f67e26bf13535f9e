import assert from "node:assert/strict";
import { test } from "node:test";
import { Conversations, emptyConversation, rewound } from "../../src/chat/conversation.ts";

const request = (id: string, text: string, rest: object = { result: {}, modelState: { value: 1 } }) => ({
  requestId: id,
  responseId: `reply to ${id}`,
  message: { text },
  ...rest,
});
const stoppedAt = (completedAt: number) => ({ modelState: { value: 2, completedAt } });
const madeAt = (timestamp: number, responseTimestamp = timestamp) => ({ result: {}, timestamp, responseTimestamp });
const chat = (...requests: object[]) => JSON.stringify({ requests });

/** A window on a workspace, whose storage outlasts it. */
const open = (kept = new Map<string, unknown>()) =>
  new Conversations({ get: (key) => kept.get(key), update: (key, value) => kept.set(key, value) });

/** Sends the first prompt of an empty chat. */
function begin(conversations: Conversations, first: ReturnType<typeof request>, empty = emptyConversation()) {
  conversations.expectOpening(empty.id, `${first.message.text}\n`);
  const begun = conversations.read(chat(first), empty);
  assert.equal(begun.id, empty.id);
  return begun;
}

test("a chat keeps its id from empty onward, and after a visit to another", () => {
  const conversations = open();
  const empty = emptyConversation();
  assert.equal(conversations.read(chat(), empty).id, empty.id);
  const begun = begin(conversations, request("a", "fix it"), empty);
  const other = conversations.read(chat(request("b", "fix it", madeAt(1))), begun);
  assert.notEqual(other.id, empty.id);
  assert.equal(conversations.read(chat(request("a", "fix it"), request("c", "thanks")), other).id, empty.id);
});

test("an old chat opened from an empty one is not its first prompt, whatever was typed and deleted", () => {
  for (const deleted of ["f", "an abandoned draft", "fix it"]) {
    const [conversations, empty] = [open(), emptyConversation()];
    conversations.expectOpening(empty.id, deleted);
    const age = deleted === "fix it" ? 3_600_000 : 0;
    assert.notEqual(conversations.read(chat(request("a", "fix it", madeAt(Date.now() - age))), empty).id, empty.id);
  }
});

test("a new chat gets a new id, also when it opens with the same prompt", () => {
  const conversations = open();
  const old = begin(conversations, request("a", "fix it"));
  const empty = conversations.read(chat(), old);
  assert.notEqual(begin(conversations, request("b", "fix it"), empty).id, old.id);
});

test("a chat keeps its id when its first prompt is retried unseen or edited, and may be started over", () => {
  const conversations = open();
  const { id } = begin(conversations, request("a", "fix it"));
  const retried = conversations.read(chat(request("b", "fix it"), request("t", "thanks")), emptyConversation());
  assert.equal(retried.id, id);
  const edited = begin(conversations, request("c", "fix that"), retried);
  const undone = conversations.read(chat(request("c", "fix that", { shouldBeRemovedOnSend: {} })), edited);
  assert.deepEqual([edited.blank, undone.blank, undone.id], [false, true, id]);
});

test("a fork is another conversation", () => {
  const conversations = open();
  const now = Date.now();
  const parent = begin(conversations, request("a", "fix it", madeAt(now)));
  assert.notEqual(conversations.read(chat(request("b", "fix it", madeAt(now + 9, now))), parent).id, parent.id);
});

test("ids outlast the window, an empty chat's too, and no text is kept", () => {
  const kept = new Map<string, unknown>();
  const before = open(kept);
  const begun = begin(before, request("a", "fix it"));
  const empty = before.read(chat(), begun);
  const after = open(kept);
  assert.equal(after.read(chat(), emptyConversation()).id, empty.id);
  assert.equal(after.read(chat(request("a", "fix it")), empty).id, begun.id);
  assert.doesNotMatch(JSON.stringify([...kept]), /fix it/);
});

test("a rewound conversation ends before the prompt", () => {
  const whole = open().read(chat(request("a", "fix it"), request("b", "thanks")), emptyConversation());
  assert.equal(rewound(whole, 1).transcript, chat(request("a", "fix it")));
  assert.deepEqual(rewound(whole, 0), emptyConversation(whole.id));
});

test("a reply is coming while its stop time moves, and was cancelled once it stands still", () => {
  const conversations = open();
  const looks = [1, 2, 3, 3].map((time) =>
    conversations.read(chat(request("a", "go", stoppedAt(time))), emptyConversation()),
  );
  assert.deepEqual(
    looks.map(({ busy }) => busy),
    [true, true, true, false],
  );
  assert.equal(new Set(looks.map(({ revision }) => revision)).size, 2);
});

test("a reply with a result has ended", () => {
  const failed = request("a", "go", { ...stoppedAt(1), result: { errorDetails: {} } });
  assert.equal(open().read(chat(failed), emptyConversation()).busy, false);
});

test("an export of another shape is an error, not an empty chat", () => {
  assert.throws(() => open().read('{"turns": []}', emptyConversation()), /no list of requests/);
});
