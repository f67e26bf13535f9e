import type { EngineInterface, Register } from "claude-code";
import { actions, command, description } from "../client/command.ts";
import { type Child, type Host, messageOf, splitSystem } from "../client/host.ts";
import { Prompt } from "../client/prompt.ts";
import { Follower } from "./follower.ts";

// Claude Code reads from the source which calls a plugin makes, so every use of `$` is in this file.

interface Running {
  host: Host;
  prompt: Prompt;
  follower: Follower;
}

let running: Running | undefined;
/** What the empty box suggests, if that came from us. */
let suggested = "";
/** The draft and its ghost text, as last painted. */
let painted = "";
/** The draft whose ghost text came with its edit. Painting would add a second. */
let drawnWithEdit = "";
/** Whether the last prompt was typed, and so will be in the log. */
let typed = false;
let gaveUp = false;

/** A suggestion cannot be taken back, only replaced, and not by white space. This is the Braille blank. */
const blank = "\u2800";

export const register: Register = (on) => {
  on("session.start", async ($, e, next) => {
    const started = await next(e);
    if (e.isInteractive && e.surface === "terminal") await begin($, e.cwd).catch((error: unknown) => giveUp($, error));
    return started;
  });

  on("session.end", async (_, e, next) => {
    if (e.reason !== "clear" && e.reason !== "resume") await running?.prompt.server.stop();
    return next(e);
  });

  on("session.load", async ($, e, next) => {
    if (!running) return next(e);
    const [id, rows] = [await $.session.id(), await $.session.messages()];
    const loaded = await next(e);
    if (loaded.id === undefined) return loaded;
    const kept = (await $.session.messages()).length;
    aside($, ({ follower }) => (loaded.id === id ? follower.rewound(rows.slice(kept)) : follower.opened()));
    return loaded;
  });

  on("prompt.submit", (_, e, next) => {
    suggested = ""; // Claude Code has dropped it
    running?.prompt.sending();
    typed = e.origin.kind === "composer" && !e.command;
    return next(e);
  });

  on("turn.start", ($, e, next) => {
    if (e.agentId === undefined) aside($, ({ follower }) => follower.started(typed));
    return next(e);
  });

  on("turn.complete", async ($, e, next) => {
    const completed = await next(e);
    if (e.agentId === undefined) aside($, ({ follower }) => follower.replied(e.answer));
    return completed;
  });

  // No key waits for the server. Ghost text that is being typed out comes with the edit, so that it does not flicker.
  on("prompt.edit", async ($, e, next) => {
    const box = await next(e);
    if (!running) return box;
    const { prompt } = running;
    prompt.edit(box.text, isOurs(box));
    const ours = decorations(prompt);
    drawnWithEdit = ours.length > 0 ? box.text : "";
    if (drawnWithEdit) prompt.keep(); // since it cannot be changed until the next edit
    if (box.text === e.text) aside($, () => $.prompt.paint({ decorations: [] }));
    return { ...box, decorations: [...(box.decorations ?? []), ...ours] };
  });

  on("prompt.change", async ($, e, next) => {
    const taken = e.origin.kind === "engine" && e.text === suggested && running?.prompt.text === "";
    if (taken && e.text === blank) await $.prompt.fill({ text: "" });
    else if (taken) running?.prompt.accept();
    if (e.text !== drawnWithEdit) drawnWithEdit = "";
    if (e.text !== blank) running?.prompt.edit(e.text, isOurs(e));
    return next(e);
  });

  on("prompt.suggest", { origin: { kind: "suggestion" } }, (_, e, next) => {
    if (running?.prompt.text === "" && running.prompt.ghost) return { isShown: false };
    suggested = "";
    return next(e);
  });

  on("ui.key", { component: "Prompt", key: "tab" }, async ($, e, next) => {
    const prompt = running?.prompt;
    if (e.shift || e.ctrl || e.meta || e.action?.startsWith("autocomplete:")) return next(e);
    if (!prompt?.text || !prompt.ghost || (await $.prompt.read()).text + prompt.ghost !== painted) return next(e);
    const box = await $.prompt.fill({ text: prompt.accept(), mode: "append" });
    drawnWithEdit = "";
    prompt.edit(box.text, isOurs(box));
    return {};
  });

  // A command, like a turn, drops the suggestion and takes no other while it runs.
  on("session.state", ($, e, next) => {
    if (e.status === "busy") suggested = "";
    if (e.status === "idle") aside($, (running) => draw($, running));
    return next(e);
  });

  on("command.run", { command: "predict" }, async (_, e) => {
    const text = running ? await command(running.prompt.server, running.host, e.args) : "predict-lsp is not running.";
    return text ? { text, isTextDisplayOnly: true } : {};
  });
};

async function begin($: EngineInterface, root: string): Promise<void> {
  const noted = await $.fs.read(`${$.plugin.root}/server.txt`).catch(() => "predict-lsp"); // by `predict-lsp setup`
  const host = hostOf($, root, noted.trim());
  const prompt = new Prompt(host);
  const follower = new Follower(host, prompt, async () => ({
    id: await $.session.id(),
    log: (await $.session.info()).transcriptPath,
    commands: (await $.command.list()).map(({ name }) => `/${name}`),
    begun: (await $.session.messages()).some(({ role }) => role === "assistant"),
  }));
  const argumentHint = `[${[...actions.keys()].join("|")}]`;
  await $.command.register({ name: "predict", description, argumentHint, immediate: true, isTerminalOnly: true });
  running = { host, prompt, follower };
  aside($, () => follower.opened());
}

/** Starts work that no key and no turn waits for. */
function aside($: EngineInterface, work: (running: Running) => Promise<unknown>): void {
  if (running) work(running).catch((error: unknown) => giveUp($, error));
}

function giveUp($: EngineInterface, error: unknown): void {
  if (gaveUp) return;
  gaveUp = true;
  void running?.prompt.server.stop();
  running = undefined;
  $.ui.log(`This does not work with this version of Claude Code, and has stopped: ${messageOf(error)}`);
}

/** Claude Code's own menus open on a command or a mention, and it completes shell commands itself. */
function isOurs({ text, cursor }: { text: string; cursor: number }): boolean {
  return cursor === text.length && !/^!|(^|\s)[/@]\S*$/.test(text);
}

function decorations({ text, ghost }: Prompt) {
  painted = text && ghost && text + ghost;
  return painted ? [{ start: text.length, end: text.length, virtualText: ghost, dimColor: true }] : [];
}

function draw($: EngineInterface, running: Running): Promise<void> {
  return running.prompt.text ? paint($, running) : suggest($, running.prompt);
}

/** Nothing can be painted until the box has taken the edit, and no event says when it has. */
async function paint($: EngineInterface, { prompt, host }: Running): Promise<void> {
  const { text } = prompt;
  for (let pause = 20; pause < 3000 && text === prompt.text && text !== drawnWithEdit; pause *= 2) {
    const ours = decorations(prompt);
    const { isPainted } = await $.prompt.paint({ text, decorations: ours });
    if (isPainted && ours.length > 0 && text === prompt.text) prompt.shown();
    if (isPainted || ours.length === 0) return;
    if (text === prompt.text) painted = "";
    await host.sleep(pause);
  }
}

async function suggest($: EngineInterface, prompt: Prompt): Promise<void> {
  const { ghost } = prompt;
  if (!ghost && (!suggested || suggested === blank)) return;
  const { isShown } = await $.prompt.suggest({ text: ghost || blank });
  if (isShown) suggested = ghost || blank;
  if (isShown && ghost && prompt.ghost === ghost) prompt.shown();
}

function hostOf($: EngineInterface, root: string, server: string): Host {
  const modelNamed = (name: string) => (name === "auto" ? "haiku" : name);
  return {
    name: "claude-code",
    title: "Claude Code",
    root,
    server,
    start: (args, env) => start($, [server, ...args], root, env),
    run: async (args) => {
      const { exitCode, stdout, stderr } = await $.process.run([server, ...args], { cwd: root });
      return exitCode === 0 ? stdout : stderr;
    },
    sleep: (ms) => new Promise((resolve) => $.clock.after(ms, resolve)),
    load: async () => (await $.store.get("choices")) ?? {},
    save: (choices) => $.store.set("choices", JSON.parse(JSON.stringify(choices))),
    describeModel: modelNamed,
    complete: async (request, signal) => {
      const { model, maxTokens } = request;
      const reply = await $.model.complete(
        { model: modelNamed(model), maxTokens, ...splitSystem(request) },
        { signal },
      );
      if (!reply.isAnswered) throw new Error(reply.reason === "api-error" ? reply.error : reply.reason);
      return reply.text;
    },
    warn: (message) => $.ui.log(message),
    choose: async (question, options) => {
      const shown = options.length > 1 ? options.slice(0, 4) : [...options, "None"]; // the dialog takes two to four
      const picked = await $.ui.ask(question, { header: "predict-lsp", options: shown }).catch(() => undefined);
      return options.find((option) => option === picked);
    },
    fill: (text) => aside($, () => $.prompt.fill({ text, mode: "insert" })),
    redraw: () => aside($, (running) => draw($, running)),
  };
}

function start($: EngineInterface, argv: string[], cwd: string, env: Record<string, string>): Child {
  const opened = $.process.open({ argv, cwd, env });
  const ignore = () => undefined; // the output ends too, and that is what is reported
  async function* output() {
    const { token } = await opened;
    for (let piece = await $.process.read({ token }); !("exit" in piece); piece = await $.process.read({ token })) {
      if (piece.stream === "stdout" && "text" in piece) yield piece.text;
    }
  }
  return {
    output: output(),
    write: (text) => void opened.then(({ token }) => $.process.send({ token, text })).catch(ignore),
    end: () => void opened.then(({ token }) => $.process.end({ token })).catch(ignore),
  };
}
