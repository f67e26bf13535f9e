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

  // The local list comes at once and the model's joins it, so each answer is for the filter of its moment.
  let local = true;
  const load = async () => {
    const asked = { uri, filter: picker.value, local };
    const answer = await server.request(protocol.followUps, asked, closed.token);
    if (!closed.token.isCancellationRequested && picker.value === asked.filter && local === asked.local)
      fill(picker, answer, local);
  };
  const loadBoth = async () => {
    await load();
    const whole = await server.request(protocol.followUps, { uri }, closed.token);
    if (closed.token.isCancellationRequested) return;
    local = false;
    if (picker.value === "") fill(picker, whole, false);
    else await load();
  };
  picker.busy = true;
  loadBoth().catch(reject);
  picker.onDidChangeValue(() => void load().catch(reject));
  picker.show();
  try {
    return await promise;
  } finally {
    closed.cancel();
    closed.dispose();
    picker.dispose();
  }
}

/** Keeps the highlight on its prompt, so that a list that changes under Enter does not change what Enter takes. */
function fill(picker: vscode.QuickPick<Item>, answer: protocol.FollowUps, waiting: boolean): void {
  const active = picker.value === "" ? picker.activeItems[0] : undefined;
  const items = itemsOf(answer);
  if (active?.text !== undefined && !items.some(({ text }) => text === active.text)) items.push(active);
  const why = plainLabel(answer.message ?? "");
  picker.busy = waiting;
  picker.title = answer.starters ? "Starters" : "Follow-ups";
  picker.prompt = waiting ? undefined : why;
  picker.items = items;
  if (active) picker.activeItems = items.filter(({ text }) => text === active.text).slice(0, 1);
  if (items.length > 0) picker.placeholder = plainLabel(answer.summary ?? "") || "Fills the prompt without sending it";
  else picker.placeholder = waiting ? "Looking" : why ? "Nothing to list" : "Nothing to suggest for this chat yet";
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
