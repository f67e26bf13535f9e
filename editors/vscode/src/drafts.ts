import * as vscode from "vscode";
import { DidCloseTextDocumentNotification, DidOpenTextDocumentNotification } from "vscode-languageclient/node";
import { command, reportingFailure } from "./command.ts";
import { isTextFile } from "./documents.ts";
import type { Ghost } from "./ghost.ts";
import { plainLabel, plainMessage } from "./plainText.ts";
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
  ghost: Ghost,
  views: ReadOnlyText,
  status: StatusItem,
): void {
  const promptAt = async (uri: unknown): Promise<Prompt> => {
    const file = vscode.workspace.textDocuments.find(
      (document) => isTextFile(document) && document.uri.toString() === uri,
    );
    return file ? { uri: file.uri.toString(), file } : prompts.forCommand(uri !== undefined);
  };

  /** The draft that was previewed last for each prompt, in its present turn. */
  const previewed = new Map<string, string>();
  context.subscriptions.push(server.onClear(({ uri }) => previewed.delete(uri)));

  const preview = async (uri: string, { draft, prompt, label, files }: protocol.Draft) => {
    const changes = files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, views.add(file.path, before), views.add(file.path, after)];
    });
    await vscode.commands.executeCommand("vscode.changes", `Draft: ${plainLabel(prompt)}`, changes);
    previewed.set(uri, draft);
    void vscode.window
      .showInformationMessage(plainMessage(`Predict's ${label}, for "${prompt}"`), "Apply")
      .then(async (choice) => {
        if (choice) await vscode.commands.executeCommand("predict-lsp.applyDraft", uri, draft);
      });
  };

  server.commands.set("predict-lsp.draft", ([where, named], send) =>
    reportingFailure(async () => {
      const { uri } = await promptAt(where);
      await send([uri, named ?? ghost.onScreen(uri)?.id].filter((argument) => argument !== undefined));
      status.update();
    }),
  );

  server.commands.set("predict-lsp.applyDraft", ([where, named], send) =>
    reportingFailure(async () => {
      const prompt = await promptAt(where);
      const current = await server.request(protocol.previewDraft, { uri: prompt.uri });
      // With an older draft's diff on screen, "the draft" is not this one.
      if (named === undefined && (previewed.get(prompt.uri) ?? current.draft) !== current.draft)
        return preview(prompt.uri, current);
      const { note } = (await applying(server, current, () => send([prompt.uri, named ?? current.draft]))) as {
        note: string;
      };
      previewed.delete(prompt.uri);
      if (!prompt.uri.startsWith("file:")) await prompts.fill(prompt, note);
      status.update();
    }),
  );

  command(context, "previewDraft", async () => {
    const { uri } = await prompts.forCommand();
    await preview(uri, await server.request(protocol.previewDraft, { uri }));
  });
}

/**
 * Code is not synced, so the server is shown the draft's unsaved files for as long as `apply` runs. Files that
 * had no unsaved changes are then saved, since the assistant will look for the edits on disk.
 */
async function applying<T>(server: Server, { files }: protocol.Draft, apply: () => Promise<T>): Promise<T> {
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
