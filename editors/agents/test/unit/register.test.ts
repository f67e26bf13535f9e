import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeServer, settled } from "./fake.ts";

type Next = (event: object) => unknown;
type Hook = (api: object, event: object, next: Next) => unknown;

/** Starts a fresh copy of the Claude Code plugin, in a stand-in for the parts of the API that it uses. */
async function claudeCode(changed: object = {}) {
  const server = new FakeServer({}, { experimental: { predict: { revision: 2 } } });
  const output = server.output[Symbol.asyncIterator]() as AsyncIterator<string, undefined>;
  const logged: string[] = [];
  const api = {
    plugin: { root: "/plugin" },
    fs: { read: () => Promise.resolve("predict-lsp") },
    store: { get: () => Promise.resolve({}) },
    clock: { after: () => undefined },
    ui: { log: (message: string) => logged.push(message) },
    command: { register: () => Promise.resolve(), list: () => Promise.resolve([]) },
    prompt: { suggest: () => Promise.resolve({ isShown: true }) },
    session: {
      id: () => Promise.resolve("one"),
      info: () => Promise.resolve({ transcriptPath: "/log" }),
      messages: () => Promise.resolve([]),
    },
    process: {
      open: ({ argv }: { argv: string[] }) => Promise.resolve({ token: argv[1] === "transcript" ? "log" : "server" }),
      send: ({ text }: { text: string }) => server.write(text),
      end: () => undefined,
      read: async ({ token }: { token: string }) =>
        token === "log" ? { exit: 0 } : { stream: "stdout", text: (await output.next()).value },
    },
    ...changed,
  };
  const hooks = new Map<string, Hook>();
  const { register } = (await import(`../../../claude-code/hooks/register.ts?${crypto.randomUUID()}`)) as {
    register: (on: (name: string, ...rest: Hook[]) => void) => void;
  };
  register((name, ...rest) => hooks.set(name, rest.at(-1) ?? assert.fail()));
  const raise = async (name: string, event: object) => {
    const result = await hooks.get(name)?.(api, event, (passed) => Promise.resolve(passed));
    await settled();
    return result;
  };
  await raise("session.start", { isInteractive: true, surface: "terminal", cwd: "/shop" });
  return { server, logged, raise };
}

test("Claude Code's own suggestion stays unless we have one", async () => {
  const { server, raise } = await claudeCode();
  const own = { text: "run the linter" };
  await server.suggest([]);
  assert.equal(await raise("prompt.suggest", own), own);
  await raise("turn.start", {});
  await server.suggest(["commit it"]);
  assert.deepEqual(await raise("prompt.suggest", own), { isShown: false });
});

test("a turn of Claude Code's sub-agent is not the person's", async () => {
  const { server, raise } = await claudeCode();
  const busy = () => server.all("predict/setConversation").map(({ params }) => params?.busy);
  await raise("turn.start", { agentId: "helper" });
  assert.deepEqual(busy(), [false]);
  await raise("turn.start", {});
  assert.deepEqual(busy(), [false, true]);
});

test("a changed API in Claude Code costs one message and no input", async () => {
  const { logged, raise } = await claudeCode({ session: {} });
  const box = { text: "fix", cursor: 3 };
  await raise("turn.start", {});
  assert.equal(await raise("prompt.edit", box), box);
  assert.equal(logged.length, 1);
  assert.match(logged.join(), /does not work with this version of Claude Code/);
});
