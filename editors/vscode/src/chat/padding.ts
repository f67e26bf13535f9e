import * as vscode from "vscode";

/** Whether VS Code may draw a hint after this text in a Chat input: when it is empty, or just a participant or command. */
export function endsInHint(typed: string): boolean {
  return /^\s*(@\S+ )?(\/\S+ )?$/.test(typed);
}

/**
 * The hint is drawn straight after the ghost text. A snippet variable's default is drawn but not inserted, and a Chat
 * input's folder is the empty string, so these spaces push the hint out of sight and change no text.
 * They are ideographic spaces because those hang past the edge, where ordinary ones would wrap.
 */
export function padded(item: vscode.InlineCompletionItem): vscode.InlineCompletionItem {
  if (typeof item.insertText !== "string") return item;
  const snippet = new vscode.SnippetString()
    .appendText(item.insertText)
    .appendVariable("TM_DIRECTORY", "\u3000".repeat(80));
  return new vscode.InlineCompletionItem(snippet, item.range, item.command);
}
