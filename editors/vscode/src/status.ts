import * as vscode from "vscode";
import type { ChatPanel } from "./chat/panel.ts";
import { command } from "./command.ts";
import type { Ghost } from "./ghost.ts";
import { plainLabel } from "./plainText.ts";
import type { Prompts } from "./prompts.ts";
import * as protocol from "./protocol.ts";
import type { Server } from "./server.ts";
import { section } from "./settings.ts";

const looks: Record<string, string> = {
  on: "$(sparkle) Predict",
  off: "$(circle-slash) Predict: off",
  incognito: "$(eye-closed) Predict: incognito",
  stopped: "$(warning) Predict: stopped",
};

const settleMs = 150;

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
    this.#timer = setTimeout(() => void this.#read(), settleMs);
  }

  async #read(): Promise<protocol.Status> {
    let status: protocol.Status;
    try {
      status = await this.#server.request(protocol.status, { uri: (await this.#prompts.current())?.uri });
    } catch {
      status = { state: "stopped", chat: false, message: this.#server.failure ?? "The server is not running." };
    }
    const look = looks[status.state] ?? `Predict: ${plainLabel(status.state)}`;
    this.#item.text = status.ahead?.label ? `${look}: ${plainLabel(status.ahead.label)}` : look;
    this.#item.tooltip = sentences(status).join("\n");
    this.#item.show();
    return status;
  }

  async #menu(): Promise<void> {
    const status = await this.#read();
    const actions: [label: string, command: string, when?: boolean][] = [
      ["Preview draft", "previewDraft", status.ahead?.state === "drafted"],
      ["Apply draft", "applyDraft", status.ahead?.state === "drafted"],
      ["Restart server", "restart", status.state === "stopped"],
      ["Pick a follow-up or starter", "followUps", status.state !== "stopped" && status.state !== "off"],
      [status.state === "off" ? "Turn on" : "Turn off", "toggle"],
      [status.state === "incognito" ? "Leave incognito" : "Go incognito", "toggleIncognito"],
      ["Use a VS Code language model", "useEditorModel"],
      ["Import past chats", "import"],
      ["Show stats", "stats"],
      ["Show logs", "logs"],
    ];
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { command?: string }>(
      [
        ...actions.filter(([, , when = true]) => when).map(([label, command]) => ({ label, command })),
        { label: "Status", kind: vscode.QuickPickItemKind.Separator },
        ...sentences(status).map((label) => ({ label: `$(info) ${label}` })),
      ],
      { title: "Predict" },
    );
    if (picked?.command) await vscode.commands.executeCommand(`predict-lsp.${picked.command}`);
  }
}

function sentences({ message, ahead, transcript, model, memory }: protocol.Status): string[] {
  return [message, ahead?.note, transcript, model, memory].flatMap((sentence) =>
    sentence ? [plainLabel(sentence)] : [],
  );
}
