import * as vscode from "vscode";

const scheme = "predict-lsp-export";

/**
 * Reads the conversation of the chat that last had focus. VS Code has no API for that, but its export command
 * writes to any URI without a dialog, so this is a file system that keeps the one write in memory.
 */
export class ChatExport implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  #written: Uint8Array | undefined;

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(vscode.workspace.registerFileSystemProvider(scheme, this));
  }

  /** The exported JSON, or undefined when no chat is open. Calls must not overlap. */
  async read(): Promise<string | undefined> {
    await vscode.commands.executeCommand(
      "workbench.action.chat.export",
      vscode.Uri.from({ scheme, path: "/chat.json" }),
    );
    const written = this.#written;
    this.#written = undefined;
    return written && new TextDecoder().decode(written);
  }

  writeFile(_uri: vscode.Uri, content: Uint8Array): void {
    this.#written = content;
  }

  stat = () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 });
  watch = () => vscode.Disposable.from();
  readDirectory = () => [];
  readFile = refuse;
  createDirectory = refuse;
  delete = refuse;
  rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
