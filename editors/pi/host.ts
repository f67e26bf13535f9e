import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Api, Model } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { type Child, type Choices, type Host, messageOf, splitSystem } from "../claude-code/client/host.ts";
import { textOf } from "./conversation.ts";

export function hostOf(pi: ExtensionAPI, ctx: ExtensionContext, redraw: () => void): Host {
  const { cwd } = ctx;
  const noted = fileURLToPath(new URL("server.txt", import.meta.url)); // by `predict-lsp setup`
  const server = existsSync(noted) ? readFileSync(noted, "utf8").trim() : "predict-lsp";
  const choices = join(getAgentDir(), "predict-lsp.json");
  return {
    name: "pi",
    title: "pi",
    root: cwd,
    server,
    start: (args, env) => start(server, args, cwd, env),
    run: (args) =>
      new Promise((resolve) => {
        execFile(server, args, { cwd, timeout: 30_000 }, (error, stdout, stderr) =>
          resolve(error ? stderr || error.message : stdout),
        );
      }),
    sleep: (ms) => setTimeout(ms, undefined, { ref: false }),
    load: () => load(choices),
    save: async (chosen) => {
      await mkdir(dirname(choices), { recursive: true });
      await writeFile(`${choices}.${process.pid}`, `${JSON.stringify(chosen)}\n`);
      await rename(`${choices}.${process.pid}`, choices);
    },
    describeModel: (name) => {
      const { provider, id } = modelNamed(ctx, name);
      return name === "auto" ? `a light model of the provider in use (now ${provider}/${id})` : `${provider}/${id}`;
    },
    complete: async (request, signal) => {
      const { system, prompt } = splitSystem(request);
      const reply = await ctx.modelRegistry
        .streamSimple(
          modelNamed(ctx, request.model),
          { systemPrompt: system, messages: [{ role: "user", content: prompt, timestamp: Date.now() }] },
          { maxTokens: request.maxTokens, maxRetries: 0, signal },
        )
        .result();
      if (reply.errorMessage) throw new Error(reply.errorMessage);
      return textOf(reply.content);
    },
    warn: (message) => ctx.ui.notify(`predict-lsp: ${message}`, "warning"),
    choose: (question, options) => ctx.ui.select(question, options),
    fill: (text) => ctx.ui.pasteToEditor(text),
    redraw,
    emit: (event, params) => pi.events.emit(`predict-lsp:${event}`, params),
  };
}

function start(program: string, args: string[], cwd: string, env: Record<string, string>): Child {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "ignore"] });
  child.on("error", () => child.stdout.destroy());
  child.stdin.on("error", () => child.kill());
  return {
    output: child.stdout.setEncoding("utf8"),
    write: (text) => void child.stdin.write(text),
    end: () => void child.stdin.end(),
  };
}

async function load(path: string): Promise<Choices> {
  try {
    return existsSync(path) ? { ...(JSON.parse(await readFile(path, "utf8")) as Choices) } : {};
  } catch (error) {
    throw new Error(`No suggestions until ${path} is mended or deleted: ${messageOf(error)}`, { cause: error });
  }
}

/** `auto` never leaves the provider that already has the conversation. pi marks no model as light, so names must do. */
function modelNamed({ model: current, modelRegistry }: ExtensionContext, name: string): Model<Api> {
  const available = modelRegistry.getAvailable();
  const maker = (id: string) => id.slice(0, id.indexOf("/") + 1);
  const ofProvider = available.filter(({ provider }) => provider === current?.provider);
  const light = ofProvider
    .filter(({ id }) => maker(id) === maker(current?.id ?? "") && /\b(haiku|mini|flash)(-[\d.-]+)?$/.test(id))
    .sort((a, b) => version(b.id).localeCompare(version(a.id), "en", { numeric: true }));
  const model =
    name === "auto"
      ? (light[0] ?? (current as Model<Api> | undefined))
      : (available.find(({ provider, id }) => `${provider}/${id}` === name) ??
        ofProvider.find(({ id }) => id === name));
  if (!model) throw new Error(`pi has no model named ${name}. /model lists them.`);
  return model;
}

function version(id: string): string {
  return id.match(/\d+/g)?.join(".") ?? "";
}
