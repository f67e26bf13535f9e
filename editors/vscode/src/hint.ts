import type * as vscode from "vscode";
import { mention, mentionMs } from "./command.ts";
import type { Ghost } from "./ghost.ts";

const times = 5;

/** Names the keys the first few times that ghost text appears. */
export function hintKeys(context: vscode.ExtensionContext, ghost: Ghost): void {
  let visibleUntil = 0;
  context.subscriptions.push(
    ghost.onDidAnswer(({ suggestion }) => {
      const given = context.globalState.get<number>("hints", 0);
      if (!suggestion || given >= times || Date.now() < visibleUntil) return;
      visibleUntil = Date.now() + mentionMs;
      void context.globalState.update("hints", given + 1);
      mention("Tab accepts the suggestion, Esc dismisses it");
    }),
  );
}
