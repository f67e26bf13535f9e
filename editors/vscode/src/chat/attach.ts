import * as vscode from "vscode";

const mention = /(?<=^|\s)#file:(?:"([^"]+)"|(\S+?)(?=[.,;:!?)]*(?:\s|$)))/g;
const mostNamesakes = 50;

/** Attaches the files that a suggestion added to the Chat input. As plain text, `#file:name` attaches nothing. */
export async function attachMentions(before: string, after: string): Promise<void> {
  const had = mentions(before);
  for (const name of mentions(after)) {
    const file = had.includes(name) ? undefined : await find(name);
    if (file) await vscode.commands.executeCommand("workbench.action.chat.attachFile", file);
  }
}

function mentions(text: string): string[] {
  return [...text.matchAll(mention)].map(([, quoted, bare]) => quoted ?? bare ?? "");
}

/** The server completes a changed file from any folder of its path, so of several the one written last is meant. */
async function find(name: string): Promise<vscode.Uri | undefined> {
  const literal = name.replace(/[*?[\]{}]/g, "[$&]");
  const found = await vscode.workspace.findFiles(`**/${literal}`, "**/node_modules/**", mostNamesakes);
  const written = await Promise.all(found.map(async (file) => (await vscode.workspace.fs.stat(file)).mtime));
  return (
    found.find((file) => name.includes("/") && vscode.workspace.asRelativePath(file, false) === name) ??
    found[written.indexOf(Math.max(...written))]
  );
}
