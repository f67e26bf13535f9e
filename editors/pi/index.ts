import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { actions, command, description } from "../claude-code/client/command.ts";
import { type Host, messageOf } from "../claude-code/client/host.ts";
import { Prompt } from "../claude-code/client/prompt.ts";
import { conversationOf } from "./conversation.ts";
import { GhostText } from "./editor.ts";
import { hostOf } from "./host.ts";

interface Running {
  host: Host;
  prompt: Prompt;
  ghostText: GhostText;
}

export default function (pi: ExtensionAPI): void {
  let running: Running | undefined;
  /** What other extensions sent in the person's name. */
  const notTyped = new Set<string>();

  async function stop(): Promise<void> {
    const stopping = running;
    running = undefined;
    stopping?.ghostText.detach();
    await stopping?.prompt.server.stop();
  }

  /** Whatever goes wrong costs one message, and leaves pi as it is without this extension. */
  function guarded(ctx: ExtensionContext, work: (running: Running) => void): void {
    try {
      if (running) work(running);
    } catch (error) {
      giveUp(ctx, error);
    }
  }

  function giveUp(ctx: ExtensionContext, error: unknown): void {
    void stop();
    ctx.ui.notify(`predict-lsp does not work with this version of pi, and has stopped: ${messageOf(error)}`, "warning");
  }

  function follow(ctx: ExtensionContext, busy: boolean): void {
    guarded(ctx, ({ prompt }) => {
      const commands = pi.getCommands().map(({ name }) => `/${name}`);
      void prompt.follow({ ...conversationOf(ctx.sessionManager, notTyped), busy, commands });
    });
  }

  pi.on("session_start", async (_, ctx) => {
    await stop();
    if (ctx.mode !== "tui") return; // sub-agents and scripts
    try {
      const host = hostOf(pi, ctx, () => running?.ghostText.redraw());
      const prompt = new Prompt(host);
      running = { host, prompt, ghostText: new GhostText(ctx.ui, prompt, (error) => giveUp(ctx, error)) };
      follow(ctx, false);
    } catch (error) {
      giveUp(ctx, error);
    }
  });
  pi.on("session_shutdown", stop);

  pi.on("input", ({ source, text }) => {
    if (source === "extension") notTyped.add(text);
    else running?.prompt.sending();
  });
  pi.on("message_end", ({ message }, ctx) => {
    // pi adds the message to the session once its extensions have seen it.
    if (message.role === "user") setTimeout(() => guarded(ctx, () => follow(ctx, !ctx.isIdle())));
  });
  pi.on("agent_start", (_, ctx) => follow(ctx, true));
  pi.on("agent_settled", (_, ctx) => follow(ctx, false));
  pi.on("session_tree", (_, ctx) => follow(ctx, false));

  pi.registerCommand("predict", {
    description,
    getArgumentCompletions: (typed) =>
      [...actions]
        .filter(([name]) => name.startsWith(typed) && name !== typed)
        .map(([name, { help }]) => ({ value: name, label: name, description: help })),
    handler: async (args, ctx) => {
      const said = running ? await command(running.prompt.server, running.host, args) : "predict-lsp is not running.";
      if (said) ctx.ui.notify(said, "info");
    },
  });
}
