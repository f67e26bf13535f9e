import * as vscode from "vscode";

const scheme = "predict-lsp-view";

/** Text to show in an editor tab that is never saved: a draft's two sides, or a report. */
export class ReadOnlyText {
  readonly #texts = new Map<string, string>();
  #count = 0;

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        provideTextDocumentContent: ({ query }) => this.#texts.get(query) ?? "",
      }),
      vscode.workspace.onDidCloseTextDocument(
        ({ uri, isClosed }) => uri.scheme === scheme && isClosed && this.#forget(uri),
      ),
    );
  }

  /** `path` gives the tab its name and language. */
  add(path: string, text: string): vscode.Uri {
    const query = String(++this.#count);
    this.#texts.set(query, text);
    return vscode.Uri.from({ scheme, path, query });
  }

  async show(title: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(`/${title}`, text));
  }

  #forget(uri: vscode.Uri): void {
    this.#texts.delete(uri.query);
  }
}
