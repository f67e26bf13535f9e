import * as vscode from "vscode";
import type { ChatPanel } from "./chat/panel.ts";
import { command } from "./command.ts";
import type { Ghost } from "./ghost.ts";
import { showInFull } from "./messages.ts";
import { plainLabel } from "./plainText.ts";
import type { Prompts } from "./prompts.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";
import { section } from "./settings.ts";

const looks: Record<string, string> = {
  on: "$(sparkle) Predict",
  off: "$(circle-slash) Predict: off",
  incognito: "$(eye-closed) Predict: incognito",
  failing: "$(warning) Predict: model failed",
  stopped: "$(warning) Predict: stopped",
};

/** When to look after an event. No event says that a model failed, which can take as long as its time limit. */
const lookAfterMs = [150, 1000, 2000, 4000, 8000, 16_000];

/** The status item and its menu: on, off or incognito, work ahead, and why nothing is showing. */
export class StatusItem {
  readonly #item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 1000);
  readonly #server: Server;
  readonly #prompts: Prompts;
  #timer: NodeJS.Timeout | undefined;

  constructor(context: vscode.ExtensionContext, server: Server, panel: ChatPanel, ghost: Ghost, prompts: Prompts) {
    this.#server = server;
    this.#prompts = prompts;
    this.#item.name = "Predict";
    this.#item.command = "predict-lsp.menu";
    command(context, "menu", () => this.#menu());
    const events: vscode.Event<unknown>[] = [
      server.onDidChangeState,
      server.onPrediction,
      server.onClear,
      server.onMessage,
      panel.onDidChangeConversation,
      ghost.onDidAnswer,
      vscode.window.onDidChangeActiveTextEditor,
    ];
    context.subscriptions.push(
      this.#item,
      ...events.map((event) => event(() => this.update())),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(section) && this.update()),
      { dispose: () => clearTimeout(this.#timer) },
    );
  }

  update(): void {
    clearTimeout(this.#timer);
    this.#lookAfter(lookAfterMs);
  }

  #lookAfter([delay, ...later]: number[]): void {
    if (delay === undefined) return;
    this.#timer = setTimeout(() => {
      void this.#read();
      this.#lookAfter(later);
    }, delay);
  }

  async #read(): Promise<protocol.Status> {
    let status: protocol.Status;
    try {
      status = await this.#server.request(protocol.status, { uri: (await this.#prompts.current())?.uri });
    } catch {
      status = { state: "stopped", chat: false, message: this.#server.failure ?? "The server is not running." };
    }
    const state = status.state === "on" && status.modelFailure ? "failing" : status.state;
    const look = looks[state] ?? `Predict: ${plainLabel(status.state)}`;
    this.#item.text = status.ahead?.label ? `${look}: ${plainLabel(status.ahead.label)}` : look;
    this.#item.backgroundColor = ["failing", "stopped"].includes(state)
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    this.#item.tooltip = sentences(status).join("\n");
    this.#item.show();
    return status;
  }

  async #menu(): Promise<void> {
    const status = await this.#read();
    const actions: [label: string, command: string, when?: boolean][] = [
      ["Preview draft", "previewDraft", status.ahead?.state === "drafted"],
      ["Apply draft", "applyDraft", status.ahead?.state === "drafted"],
      ["Set API key", "setApiKey", status.modelFailure?.reason === protocol.badKey],
      ["Restart server", "restart", status.state === "stopped"],
      ["Pick a follow-up or starter", "followUps", status.state !== "stopped" && status.state !== "off"],
      [status.state === "off" ? "Turn on" : "Turn off", "toggle"],
      [status.state === "incognito" ? "Leave incognito" : "Go incognito", "toggleIncognito"],
      ["Make this chat incognito", "incognitoChat", status.state === "on" && status.chat],
      ["Set up", "setup"],
      ["Use a VS Code language model", "useEditorModel"],
      ["Import past chats", "import"],
      ["Show stats", "stats"],
      ["Show logs", "logs"],
    ];
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { command?: string; sentence?: string }>(
      [
        ...actions.filter(([, , when = true]) => when).map(([label, command]) => ({ label, command })),
        { label: "Status", kind: vscode.QuickPickItemKind.Separator },
        ...sentences(status).map((sentence) => ({ label: `$(info) ${sentence}`, sentence })),
      ],
      { title: "Predict" },
    );
    if (picked?.command) await vscode.commands.executeCommand(`predict-lsp.${picked.command}`);
    if (picked?.sentence) await showInFull(picked.sentence);
  }
}

/** A model's failure can also be why nothing is showing, so a sentence that another holds is left out. */
function sentences({ modelFailure, message, ahead, transcript, model, memory }: protocol.Status): string[] {
  const all = [...new Set([modelFailure?.message, message, ahead?.note, transcript, model, memory])].flatMap(
    (sentence) => (sentence ? [plainLabel(sentence)] : []),
  );
  return all.filter((sentence) => !all.some((other) => other !== sentence && other.includes(sentence)));
}
