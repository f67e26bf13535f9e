import * as vscode from "vscode";

const inputSchemes = ["chatSessionInput", "sessions-chat"];

// Any of these may be a chat; the server says which. Code is never synced, so it never gets a suggestion.
const textFiles = ["file", "untitled"].flatMap((scheme) =>
  ["markdown", "plaintext"].map((language) => ({ scheme, language })),
);

export const documentSelector = [...inputSchemes.map((scheme) => ({ scheme })), ...textFiles];

export function isChatInput(document: vscode.TextDocument): boolean {
  return inputSchemes.includes(document.uri.scheme);
}

export function isTextFile(document: vscode.TextDocument): boolean {
  return vscode.languages.match(textFiles, document) > 0;
}
