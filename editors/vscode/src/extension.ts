import type * as vscode from "vscode";
import { watchLimits } from "./chat/limits.ts";
import { ChatPanel } from "./chat/panel.ts";
import { watchChatFiles } from "./chatFiles.ts";
import { registerDrafts } from "./drafts.ts";
import { registerEditorModel } from "./editorModel.ts";
import { registerFollowUps } from "./followUps.ts";
import { Ghost } from "./ghost.ts";
import { hintKeys } from "./hint.ts";
import { showMessages } from "./messages.ts";
import { Offer } from "./offer.ts";
import { registerPrivacy } from "./privacy.ts";
import { Prompts } from "./prompts.ts";
import { ReadOnlyText } from "./readOnlyText.ts";
import { Server } from "./server.ts";
import { offerSetup, registerSetup } from "./setup.ts";
import { StatusItem } from "./status.ts";
import { registerSubcommands } from "./subcommands.ts";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  server = new Server(context);
  const panel = new ChatPanel(context, server);
  const ghost = new Ghost(context, server, panel);
  const prompts = new Prompts(context, server, panel);
  const status = new StatusItem(context, server, panel, ghost, prompts);
  const views = new ReadOnlyText(context);
  new Offer(context, server, panel, ghost, prompts);
  watchLimits(context, panel);
  watchChatFiles(context, server);
  hintKeys(context, ghost);
  showMessages(context, server);
  registerPrivacy(context, server, panel, prompts, status);
  registerFollowUps(context, server, prompts);
  registerDrafts(context, server, prompts, ghost, views, status);
  registerEditorModel(context, server);
  registerSubcommands(context, views);
  registerSetup(context, server, views);

  await server.restart();
  // A reload may have brought back an incognito chat, which the status item must show before a key is pressed.
  if (panel.visible) void panel.refresh();
  if (server.running) void offerSetup(context);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
