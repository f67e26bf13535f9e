import assert from "node:assert/strict";
import { test } from "node:test";
import { command } from "../../../claude-code/client/command.ts";
import { Connection } from "../../../claude-code/client/connection.ts";
import { Prompt } from "../../../claude-code/client/prompt.ts";
import { fileURI, Server } from "../../../claude-code/client/server.ts";
import { fakeHost, FakeServer, framed, settled } from "./fake.ts";

const conversation = (...turns: string[]) => ({ id: "one", busy: false, commands: [], turns });

async function started() {
  const { host, servers } = fakeHost();
  const prompt = new Prompt(host);
  void prompt.follow(conversation());
  await settled();
  return { prompt, server: servers[0] ?? assert.fail("no server was started") };
}

test("messages are read wherever the pipe cuts them", async () => {
  const stream = ["naïve 日本語 🙂", "second"].map((method) => framed({ method })).join("");
  for (const size of [1, 7, 1000]) {
    const [server, heard] = [new FakeServer(), [] as string[]];
    const connection = new Connection(server, (method) => heard.push(method));
    const bytes = Buffer.from(stream);
    for (let at = 0; at < bytes.length; at += size) {
      server.output.write(bytes.subarray(at, at + size));
      await settled();
    }
    connection.end();
    assert.deepEqual(heard, ["naïve 日本語 🙂", "second"]);
  }
});

test("a program that does not speak LSP fails the request", async () => {
  const server = new FakeServer();
  const answer = new Connection(server, () => null).request("predict/status");
  server.output.write("usage: ".repeat(50));
  await assert.rejects(answer, /stopped/);
});

test("the server can cancel a request for the model", async () => {
  const server = new FakeServer();
  const signals: AbortSignal[] = [];
  new Connection(server, (_method, _params, signal) => new Promise(() => signals.push(signal)));
  server.say({ id: 1, method: "predict/complete" });
  server.say({ id: 2, method: "predict/complete" });
  server.say({ method: "$/cancelRequest", params: { id: 1 } });
  await settled();
  assert.deepEqual([signals[0]?.aborted, signals[1]?.aborted], [true, false]);
});

test("ghost text stays while it is typed out, and goes at any other key", async () => {
  const { prompt, server } = await started();
  await server.suggest(["run the tests"]);
  prompt.edit("run t", true);
  assert.equal(prompt.ghost, "he tests");
  prompt.edit("run t", false);
  assert.equal(prompt.ghost, "");
  prompt.edit("run to", true);
  assert.equal(prompt.ghost, "");
});

test("an answer for older text is not shown", async () => {
  const { prompt, server } = await started();
  const old = server.all("textDocument/inlineCompletion").at(-1);
  prompt.edit("no", true);
  await server.suggest(["yes"], old);
  assert.equal(prompt.ghost, "");
});

test("a suggestion does not come back in the box that a prompt has left", async () => {
  const { prompt, server } = await started();
  prompt.edit("go on", true);
  prompt.edit("", true);
  prompt.sending();
  await server.suggest(["yes"]);
  assert.equal(prompt.ghost, "");
});

test("a word at a time, in any script", async () => {
  for (const [ghost, word] of [
    [", add tests", ", add"],
    ["修改测试文件", "修改"],
    ["?", "?"],
  ] as const) {
    const { prompt, server } = await started();
    await server.suggest([ghost]);
    assert.equal(prompt.acceptWord(), word);
  }
});

test("an old server costs one message, and is told nothing", async () => {
  const { host, servers, warnings } = fakeHost({ inlineCompletionProvider: true });
  const server = new Server(host, () => undefined);
  await server.follow(conversation("a"));
  await server.follow(conversation("a", "b"));
  assert.match(warnings.join("|"), /^[^|]*older than this plugin[^|]*$/);
  assert.deepEqual(
    servers.flatMap(({ heard }) => heard.map(({ method }) => method)),
    ["initialize"],
  );
});

test("a crash costs one message and no prompt, and crashes do not go on for ever", async () => {
  const { host, servers, warnings } = fakeHost();
  const server = new Server(host, () => undefined);
  for (const turns of ["a", "ab", "abc", "abcd", "abcde"]) {
    await server.follow(conversation(...turns.split("")));
    servers.at(-1)?.end();
    await settled();
  }
  assert.equal(warnings.length, 1);
  assert.equal(servers.length, 3);
  assert.deepEqual(
    servers[1]?.all("predict/setConversation").map(({ params }) => params?.turns),
    [["a"], ["a", "b"]],
  );
});

test("off in another window holds before the next turn is told", async () => {
  const { host, servers } = fakeHost();
  const server = new Server(host, () => undefined);
  await server.follow(conversation());
  await host.save({ off: true });
  await server.follow(conversation("a"));
  const [settings, turns] = servers[0]?.heard.slice(-2) ?? [];
  assert.deepEqual([settings?.params, turns?.params?.turns], [{ settings: { enabled: false } }, ["a"]]);
});

test("backing out of the question opts in to nothing", async () => {
  const { host, servers } = fakeHost();
  assert.equal(await command(new Server(host, () => undefined), host, "model auto"), "Nothing was changed.");
  assert.deepEqual([await host.load(), servers.map(({ env }) => env)], [{}, [{}]]);
});

test("folders become URIs", () => {
  assert.equal(fileURI("/a b/#1?%/é\\"), "file:///a%20b/%231%3F%25/%C3%A9%5C");
  assert.equal(fileURI("C:\\shop\\api"), "file:///C:/shop/api");
  assert.equal(fileURI("\\\\nas\\shop"), "file://nas/shop");
});
