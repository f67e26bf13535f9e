import * as vscode from "vscode";
import type { ChatPanel } from "./chat/panel.ts";
import { command, mention } from "./command.ts";
import type { Prompt, Prompts } from "./prompts.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";
import { apiKeySecret, setUserValue, userValue } from "./settings.ts";
import type { StatusItem } from "./status.ts";

/** The commands that decide what is suggested, stored and sent. */
export function registerPrivacy(
  context: vscode.ExtensionContext,
  server: Server,
  panel: ChatPanel,
  prompts: Prompts,
  item: StatusItem,
): void {
  // Reading the chat first also puts every turn so far on the side of the switch where it was made.
  const status = async () => {
    await panel.refresh();
    return server.running ? server.request(protocol.status, { uri: (await prompts.current())?.uri }) : undefined;
  };
  const setElsewhere = (state: string) =>
    new Error(
      `Still ${state}: the workspace's settings, config.toml or the environment says so, and any of them wins.`,
    );
  const setChatIncognito = (prompt: Prompt, incognito: boolean) => {
    if ("box" in prompt) panel.setIncognito(prompt.box, incognito);
    else server.notify(protocol.configure, { uri: prompt.uri, incognito });
    item.update();
  };

  command(context, "toggle", async () => {
    const off = (await status())?.state === "off" || userValue("enabled") === false;
    await setUserValue("enabled", off ? undefined : false);
    if (off && (await status())?.state === "off") throw setElsewhere("off");
  });

  // One press undoes one cause, so that leaving incognito everywhere does not expose a chat that was made so itself.
  command(context, "toggleIncognito", async () => {
    const before = await status();
    const prompt = await prompts.current();
    if (userValue("incognito") === true) await setUserValue("incognito", undefined);
    else if (before?.state !== "incognito") return setUserValue("incognito", true);
    else if (prompt && before.incognito !== "settings") setChatIncognito(prompt, false);
    const after = await status();
    if (after?.incognito === "conversation") mention("This chat is still incognito");
    else if (after?.state === "incognito") throw setElsewhere("incognito");
  });

  command(context, "incognitoChat", async () => setChatIncognito(await prompts.forCommand(), true));

  command(context, "setApiKey", async () => {
    const key = await vscode.window.showInputBox({
      title: "Predict: the endpoint's API key",
      prompt: "Leave it empty to remove the key.",
      password: true,
      ignoreFocusOut: true,
    });
    const secret = key?.trim();
    if (secret === undefined) return;
    await (secret ? context.secrets.store(apiKeySecret, secret) : context.secrets.delete(apiKeySecret));
    // Also when the key is the same: a server whose key was refused sends no more.
    await server.restart();
    mention(secret ? "Predict is using the new key" : "Predict removed the key");
  });
}
