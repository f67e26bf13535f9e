import * as vscode from "vscode";

interface Manifest {
  contributes?: { chatParticipants?: { name: string; isDefault?: boolean; commands?: { name: string }[] }[] };
}

/** The @participants and /commands that installed extensions declare, so that the server can drop invented ones. */
export function chatCommands(): string[] {
  const participants = vscode.extensions.all.flatMap(
    (extension) => (extension.packageJSON as Manifest).contributes?.chatParticipants ?? [],
  );
  const names = participants.flatMap(({ name, isDefault, commands = [] }) => [
    ...(isDefault ? [] : [`@${name}`]),
    ...commands.map((command) => `/${command.name}`),
  ]);
  return [...new Set(names)];
}
