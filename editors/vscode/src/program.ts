import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { isPrivate, program } from "./settings.ts";

const maxOutputBytes = 64 << 20;

export interface Output {
  stdout: string;
  stderr: string;
  /** Why it did not end well. */
  failure?: string;
}

/** Runs one of predict-lsp's subcommands, in the server's environment. */
export async function run(context: vscode.ExtensionContext, args: string[], signal?: AbortSignal): Promise<Output> {
  const { command, options } = await program(context);
  // Only the server is told the editor's settings.
  if (isPrivate()) options.env.PREDICT_LSP_INCOGNITO = "true";
  return new Promise((resolve) => {
    const limits = { maxBuffer: maxOutputBytes, windowsHide: true, signal };
    execFile(command, args, { ...options, ...limits }, (error, stdout, stderr) => {
      const failure = signal?.aborted ? "Stopped. Run it again to finish." : error && (stderr.trim() || error.message);
      resolve({ stdout, stderr, failure: failure ?? undefined });
    });
  });
}

/** The same, behind a notification that can stop it. */
export async function runLong(context: vscode.ExtensionContext, title: string, args: string[]): Promise<Output> {
  const options = { location: vscode.ProgressLocation.Notification, title: `Predict: ${title}`, cancellable: true };
  return vscode.window.withProgress(options, (_, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    return run(context, args, stop.signal);
  });
}
