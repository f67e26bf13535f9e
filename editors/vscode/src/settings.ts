import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";

export const section = "predict-lsp";
export const apiKeySecret = "apiKey";

/** Harmless enough to come from a cloned repository's settings. They travel over LSP. */
const editorKeys = ["enabled", "incognito", "eagerness", "on_empty", "while_typing", "grounding", "wait_ms"];

/** Endpoints and opt-ins. They are read from the user's level only and travel in the environment. */
const userKeys = ["provider", "base_url", "model", "allow_remote", "ahead", "ahead_run_checks"];

/** The value that wins from any level, so that a workspace cannot undo the user's wish for privacy. */
const privateValues: Record<string, boolean> = { enabled: false, incognito: true };

/** Copied once, since other extensions share this process and change its environment. */
const inherited = { ...process.env };

/** Only what was really set: a default sent from here would override the user's config.toml. */
export function editorSettings(): Record<string, unknown> {
  const settings: Record<string, unknown> = {};
  for (const key of editorKeys) {
    const levels = vscode.workspace.getConfiguration(section).inspect(key);
    const values = [levels?.workspaceValue, levels?.globalValue].filter((value) => value !== undefined);
    if (values.length > 0) settings[key] = values.find((value) => value === privateValues[key]) ?? values[0];
  }
  return settings;
}

export function isPrivate(): boolean {
  const { enabled, incognito } = editorSettings();
  return enabled === false || incognito === true;
}

export function userValue(key: string): string | boolean | undefined {
  return vscode.workspace.getConfiguration(section).inspect<string | boolean>(key)?.globalValue;
}

export async function setUserValue(key: string, value: string | boolean | undefined): Promise<void> {
  await vscode.workspace.getConfiguration(section).update(key, value, vscode.ConfigurationTarget.Global);
}

export interface Program {
  command: string;
  options: { cwd: string; env: NodeJS.ProcessEnv };
}

/** How to run predict-lsp, as a server or for a subcommand. */
export async function program(context: vscode.ExtensionContext): Promise<Program> {
  const env = { ...inherited };
  for (const key of userKeys) {
    const value = userValue(key);
    if (value !== undefined && value !== "") env[`PREDICT_LSP_${key.toUpperCase()}`] = String(value);
  }
  const lent = userValue("editor_model");
  if (lent)
    Object.assign(env, { PREDICT_LSP_PROVIDER: "editor", PREDICT_LSP_MODEL: lent, PREDICT_LSP_ALLOW_REMOTE: "true" });
  env.PREDICT_LSP_VSCODE_USER = userFolder(context).fsPath;
  const apiKey = await context.secrets.get(apiKeySecret);
  if (apiKey) env.PREDICT_LSP_API_KEY = apiKey;
  if (!vscode.workspace.isTrusted) env.PREDICT_LSP_AHEAD = "off";
  // Starting outside the workspace keeps a relative path from naming a program in a cloned repository.
  return { command: binary(context), options: { cwd: homedir(), env } };
}

/** Where this window keeps its chats, which --user-data-dir and portable mode move. */
function userFolder({ storageUri, globalStorageUri }: vscode.ExtensionContext): vscode.Uri {
  return storageUri ? vscode.Uri.joinPath(storageUri, "../../..") : vscode.Uri.joinPath(globalStorageUri, "../..");
}

function binary(context: vscode.ExtensionContext): string {
  const chosen = userValue("path");
  if (typeof chosen === "string" && chosen.trim() !== "") return chosen.trim().replace(/^~(?=[/\\])/, homedir);
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "bin/predict-lsp.exe" : "bin/predict-lsp");
  return existsSync(bundled) ? bundled : "predict-lsp";
}
