import * as vscode from "vscode";
import { DidCloseTextDocumentNotification, DidOpenTextDocumentNotification } from "vscode-languageclient/node";
import { command, reportingFailure } from "./command.ts";
import { isTextFile } from "./documents.ts";
import { plainMessage } from "./plainText.ts";
import type { Prompt, Prompts } from "./prompts.ts";
import * as protocol from "./protocol.ts";
import type { ReadOnlyText } from "./readOnlyText.ts";
import type { Server } from "./server.ts";
import type { StatusItem } from "./status.ts";

/** Draft, preview and apply. The first and last are the server's own commands, which the palette runs with no argument. */
export function registerDrafts(
  context: vscode.ExtensionContext,
  server: Server,
  prompts: Prompts,
  views: ReadOnlyText,
  status: StatusItem,
): void {
  const promptAt = async (uri: unknown): Promise<Prompt> => {
    const file = vscode.workspace.textDocuments.find(
      (document) => isTextFile(document) && document.uri.toString() === uri,
    );
    return file ? { uri: file.uri.toString(), file } : prompts.forCommand(uri !== undefined);
  };

  server.middleware.executeCommand = async (name, args, next) => {
    if (name === "predict-lsp.draft") {
      await reportingFailure(async () => {
        await next(name, [(await promptAt(args[0])).uri]);
      });
    } else if (name === "predict-lsp.applyDraft") {
      await reportingFailure(async () => {
        const prompt = await promptAt(args[0]);
        const { note } = await applying(
          server,
          prompt.uri,
          async () => (await next(name, [prompt.uri])) as { note: string },
        );
        if (!prompt.uri.startsWith("file:")) await prompts.fill(prompt, note);
      });
    } else {
      await next(name, args);
    }
    status.update();
  };

  command(context, "previewDraft", async () => {
    const { uri } = await prompts.forCommand();
    const { label, files } = await server.request(protocol.previewDraft, { uri });
    const changes = files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, views.add(file.path, before), views.add(file.path, after)];
    });
    await vscode.commands.executeCommand("vscode.changes", "Predict draft", changes);
    void vscode.window.showInformationMessage(`Predict ${plainMessage(label)}`, "Apply").then(async (choice) => {
      if (choice) await vscode.commands.executeCommand("predict-lsp.applyDraft", uri);
    });
  });
}

/**
 * Code is not synced, so the server is shown the draft's unsaved files for as long as `apply` runs. Files that
 * had no unsaved changes are then saved, since the assistant will look for the edits on disk.
 */
async function applying<T>(server: Server, uri: string, apply: () => Promise<T>): Promise<T> {
  const { files } = await server.request(protocol.previewDraft, { uri });
  const paths = new Set(files.map((file) => vscode.Uri.parse(file.uri).fsPath));
  const changed = () =>
    vscode.workspace.textDocuments.filter(
      ({ uri, isDirty }) => isDirty && uri.scheme === "file" && paths.has(uri.fsPath),
    );
  const unsaved = changed();
  const lent = unsaved.filter((document) => !isTextFile(document));
  for (const document of lent) {
    const { languageId, version } = document;
    server.notify(DidOpenTextDocumentNotification.type, {
      textDocument: { uri: document.uri.toString(), languageId, version, text: document.getText() },
    });
  }
  try {
    const result = await apply();
    for (const document of changed()) if (!unsaved.includes(document)) await document.save();
    return result;
  } finally {
    for (const document of lent)
      server.notify(DidCloseTextDocumentNotification.type, { textDocument: { uri: document.uri.toString() } });
  }
}
