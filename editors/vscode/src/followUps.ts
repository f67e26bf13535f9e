import * as vscode from "vscode";
import { command } from "./command.ts";
import { plainLabel } from "./plainText.ts";
import type { Prompts } from "./prompts.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";

type Item = vscode.QuickPickItem & { text?: string };

export function registerFollowUps(context: vscode.ExtensionContext, server: Server, prompts: Prompts): void {
  command(context, "followUps", async (where) => {
    const prompt = await prompts.forCommand(where === "chat");
    const text = await pick(server, prompt.uri);
    if (text !== undefined) await prompts.fill(prompt, text);
  });
}

async function pick(server: Server, uri: string): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  const closed = new vscode.CancellationTokenSource();
  const { promise, resolve, reject } = Promise.withResolvers<string | undefined>();
  picker.title = "Follow-ups";
  picker.matchOnDescription = picker.matchOnDetail = true;
  picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].text));
  picker.onDidHide(() => resolve(undefined));

  const load = async (filter: string) => {
    picker.busy = true;
    const answer = await server.request(protocol.followUps, { uri, filter }, closed.token);
    if (closed.token.isCancellationRequested || picker.value !== filter) return;
    picker.busy = false;
    picker.title = answer.starters ? "Starters" : "Follow-ups";
    picker.items = itemsOf(answer);
    picker.placeholder =
      picker.items.length === 0
        ? "Nothing to suggest yet"
        : plainLabel(answer.summary ?? "") || "Fills the prompt without sending it";
  };
  // The first answer may need a model, so filters wait their turn behind it.
  let loading = load("").catch(reject);
  picker.onDidChangeValue((filter) => {
    loading = loading.then(() => (picker.value === filter ? load(filter) : undefined)).catch(reject);
  });
  picker.show();
  try {
    return await promise;
  } finally {
    closed.cancel();
    closed.dispose();
    picker.dispose();
  }
}

function itemsOf({ items, topics, commands }: protocol.FollowUps): Item[] {
  const group = (label: string, texts: string[]): Item[] =>
    texts.length === 0
      ? []
      : [
          { label, kind: vscode.QuickPickItemKind.Separator },
          ...texts.map((text) => ({ label: plainLabel(text), text })),
        ];
  return [
    // The server has filtered these already, more fuzzily than the picker would.
    ...(items ?? []).map(({ text, title, category }) => ({
      label: plainLabel(title || text),
      description: plainLabel(category),
      detail: title && title !== text ? plainLabel(text) : undefined,
      alwaysShow: true,
      text,
    })),
    ...group("Topics", topics ?? []),
    ...group("Commands", commands ?? []),
  ];
}
