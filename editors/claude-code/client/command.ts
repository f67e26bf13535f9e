import { type Host, messageOf } from "./host.ts";
import { type Server, uri } from "./server.ts";

interface Status {
  state: "on" | "off" | "incognito";
  incognito?: "settings" | "conversation";
  message?: string;
  model: string;
  memory: string;
}

interface FollowUps {
  items: { text: string }[] | null;
  message?: string;
}

interface Action {
  help: string;
  run(server: Server, host: Host, argument: string): Promise<string>;
}

export const description = "Prompt suggestions: status, on, off, incognito, stats, follow-ups or model";

export const actions = new Map<string, Action>([
  ["status", { help: "Say what is on, and why nothing is showing", run: status }],
  ["on", { help: "Suggest and learn again", run: (server, host) => turn(server, host, true) }],
  ["off", { help: "Stop suggesting and learning in this agent", run: (server, host) => turn(server, host, false) }],
  ["incognito", { help: "Store and send nothing of this conversation: on or off", run: incognito }],
  ["stats", { help: "Show what is remembered, and what became of suggestions", run: stats }],
  ["follow-ups", { help: "Pick a next prompt from a list", run: followUps }],
  ["model", { help: "Lend this agent's model: auto, a model's name, or off", run: lend }],
]);

/** Runs `/predict ARGS`, and returns what to tell the person. */
export async function command(server: Server, host: Host, args: string): Promise<string> {
  const [name = "status", ...rest] = args.match(/\S+/g) ?? [];
  const action = actions.get(name);
  if (!action) return [...actions].map(([name, { help }]) => `/predict ${name}: ${help}`).join("\n");
  try {
    await server.revive();
    return (await action.run(server, host, rest.join(" "))).trimEnd();
  } catch (error) {
    return messageOf(error);
  }
}

async function status(server: Server, host: Host): Promise<string> {
  const { state, incognito, message, model, memory } = await server.request<Status>("predict/status", { uri });
  const heading = {
    on: "Suggestions are on.",
    off: server.choices.off
      ? `Suggestions are off in ${host.title}, until /predict on.`
      : "Suggestions are off in your settings; `predict-lsp config` shows where.",
    incognito:
      incognito === "conversation"
        ? "This conversation is incognito, until /predict incognito off."
        : "Incognito is on in your settings; `predict-lsp config` shows where.",
  }[state];
  return [heading, state !== "off" && message, model, memory].filter(Boolean).join("\n");
}

async function stats(_: Server, host: Host): Promise<string> {
  return `In all your editors and agents:\n${await host.run(["stats"])}`;
}

async function turn(server: Server, host: Host, on: boolean): Promise<string> {
  await server.choose({ off: !on });
  return status(server, host);
}

async function incognito(server: Server, host: Host, argument: string): Promise<string> {
  if (!["", "on", "off"].includes(argument)) return "/predict incognito takes on or off.";
  if (!server.connection) return `This conversation was not changed. ${server.problem}`;
  server.connection.notify("predict/configure", { uri, incognito: argument !== "off" });
  return status(server, host);
}

async function followUps(server: Server, host: Host, filter: string): Promise<string> {
  const { items, message } = await server.request<FollowUps>("predict/followUps", { uri, filter });
  if (!items?.length) return message ?? "There are no follow-ups here.";
  const picked = await host.choose("Which follow-up goes in the prompt?", [...new Set(items.map(({ text }) => text))]);
  if (picked) host.fill(picked);
  return "";
}

/** Naming the model is the first opt-in, and the question is the second. */
async function lend(server: Server, host: Host, model: string): Promise<string> {
  if (model === "") {
    return `/predict model auto lends ${host.describeModel("auto")}. It also takes a model's name, or off.`;
  }
  if (model !== "off") {
    const allow = "Allow";
    const question =
      `After each reply, predict-lsp will send the recent conversation, some of your past prompts and the names of changed files, ` +
      `with secrets masked, to ${host.describeModel(model)}, on your ${host.title} account. Allow that?`;
    if ((await host.choose(question, ["Not now", allow])) !== allow) return "Nothing was changed.";
  }
  await server.choose({ model: model === "off" ? undefined : model });
  return status(server, host);
}
