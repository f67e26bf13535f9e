import * as vscode from "vscode";
import type { ChatPanel } from "./chat/panel.ts";
import { command, mention } from "./command.ts";
import type { Prompts } from "./prompts.ts";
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
  status: StatusItem,
): void {
  const state = async () =>
    server.running && (await server.request(protocol.status, { uri: (await prompts.current())?.uri })).state;

  const toggle = async (key: string, privateValue: boolean, privateState: string) => {
    const wasPrivate = userValue(key) === privateValue || (await state()) === privateState;
    await setUserValue(key, wasPrivate ? undefined : privateValue);
    if (wasPrivate && (await state()) === privateState) {
      throw new Error(
        `Still ${privateState}: the workspace's settings, config.toml, the environment or this chat says so, and any of them wins.`,
      );
    }
  };
  command(context, "toggle", () => toggle("enabled", false, "off"));
  command(context, "toggleIncognito", () => toggle("incognito", true, "incognito"));

  command(context, "incognitoChat", async () => {
    const prompt = await prompts.forCommand();
    if ("box" in prompt) panel.makeIncognito(prompt.box);
    else server.notify(protocol.configure, { uri: prompt.uri, incognito: true });
    status.update();
  });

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
    await server.update();
    mention(secret ? "Predict is using the new key" : "Predict removed the key");
  });
}
