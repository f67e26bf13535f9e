import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type Middleware,
  type NotificationType,
  type RequestParam,
  type RequestType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { documentSelector } from "./documents.ts";
import { completeWithEditorModel } from "./editorModel.ts";
import { errorMessage } from "./plainText.ts";
import * as protocol from "./protocol.ts";
import { editorSettings, type Program, program, section } from "./settings.ts";

/** The running predict-lsp process. It outlives restarts, so the rest of the extension never holds a stale client. */
export class Server {
  readonly log = vscode.window.createOutputChannel("Predict", { log: true });
  /** Features add their hooks before the first start. */
  readonly middleware: Middleware = {
    executeCommand: (name, args: unknown[], next) => {
      const send = (args: unknown[]) => Promise.resolve<unknown>(next(name, args));
      return this.commands.get(name)?.(args, send) ?? send(args);
    },
  };
  /** What to do around the server's own commands. */
  readonly commands = new Map<
    string,
    (args: unknown[], send: (args: unknown[]) => Promise<unknown>) => Promise<void>
  >();
  /** Why the last start failed. */
  failure: string | undefined;

  readonly #context: vscode.ExtensionContext;
  readonly #stateChanged = new vscode.EventEmitter<void>();
  readonly #predicted = new vscode.EventEmitter<protocol.Prediction>();
  readonly #cleared = new vscode.EventEmitter<{ uri: string }>();
  readonly #said = new vscode.EventEmitter<string>();
  readonly onMessage = this.#said.event;
  readonly onDidChangeState = this.#stateChanged.event;
  readonly onPrediction = this.#predicted.event;
  readonly onClear = this.#cleared.event;
  #client: LanguageClient | undefined;
  #program: Program | undefined;
  #restarts = Promise.resolve();

  constructor(context: vscode.ExtensionContext) {
    this.#context = context;
    context.subscriptions.push(
      this.log,
      vscode.commands.registerCommand("predict-lsp.restart", () => this.restart()),
      vscode.commands.registerCommand("predict-lsp.logs", () => this.log.show()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.update()),
      context.secrets.onDidChange(() => this.update()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (!change.affectsConfiguration(section)) return;
        this.notify(DidChangeConfigurationNotification.type, { settings: { [section]: editorSettings() } });
        void this.update();
      }),
    );
  }

  get running(): boolean {
    return this.#client?.isRunning() ?? false;
  }

  restart(): Promise<void> {
    this.#program = undefined;
    return this.update();
  }

  /** Starts the server anew if the program or its environment changed. It resolves once the present ones are in force. */
  update(): Promise<void> {
    this.#restarts = this.#restarts.then(async () => {
      try {
        const wanted = await program(this.#context);
        if (isDeepStrictEqual(wanted, this.#program)) return;
        this.#program = wanted;
        await this.stop();
        this.failure = undefined;
        await this.#start(wanted);
      } catch (error) {
        this.failure = errorMessage(error);
        this.#stateChanged.fire();
      }
    });
    return this.#restarts;
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    if (client?.isRunning()) await client.dispose().catch((error: unknown) => this.log.warn(errorMessage(error)));
  }

  /** Dropped when the server is down: whoever has state to tell tells it again on the next start. */
  notify<P>(type: NotificationType<P> | { method: string }, params: NoInfer<P>): void {
    if (!this.#client?.isRunning()) return;
    this.#client.sendNotification(type.method, params).catch((error: unknown) => this.log.warn(errorMessage(error)));
  }

  async request<P, R, E>(
    type: RequestType<P, R, E>,
    params: RequestParam<P>,
    token?: vscode.CancellationToken,
  ): Promise<R> {
    if (!this.#client?.isRunning()) throw new Error("The predict-lsp server is not running. See Predict: Show Logs.");
    return this.#client.sendRequest(type, params, token);
  }

  async #start(program: Program): Promise<void> {
    const client = new LanguageClient(section, "Predict", program, {
      documentSelector,
      initializationOptions: editorSettings,
      middleware: this.middleware,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    });
    client.registerFeature({
      fillClientCapabilities: (capabilities) =>
        (capabilities.experimental = { predict: { events: true, model: true } }),
      initialize: () => undefined,
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    });
    client.onNotification(protocol.prediction, (prediction) => this.#predicted.fire(prediction));
    client.onNotification(protocol.clear, (params) => this.#cleared.fire(params));
    client.onNotification(ShowMessageNotification.type, ({ message }) => this.#said.fire(message));
    client.onRequest(protocol.complete, completeWithEditorModel);
    client.onDidChangeState(({ newState }) => {
      void vscode.commands.executeCommand("setContext", "predict-lsp.running", newState === State.Running);
      this.#stateChanged.fire();
    });
    this.#client = client;
    await client.start();
  }
}
