import type * as vscode from "vscode";
import { type Conversation, emptyConversation } from "./conversation.ts";

/** One Chat input. VS Code keeps it while conversations come and go. */
export interface Box {
  readonly uri: string;
  /** Absent where VS Code hides the input; the server is then given an empty stand-in. */
  readonly document?: vscode.TextDocument;
  conversation: Conversation;
  text: string;
  /** Resolves once the conversation behind the present text has been read. */
  read?: Promise<void>;
  /** Set for the input that VS Code opens on an earlier prompt: the chat's own input, and which prompt. */
  edits?: { chat: Box; prompt: number };
}

export function newBox(uri: string, document?: vscode.TextDocument): Box {
  return { uri, document, conversation: emptyConversation(), text: document?.getText() ?? "" };
}

/** Finds the earlier prompt that a new input was opened on. Nothing but its first text tells. */
export function editedPrompt(text: string, chats: Box[]): Box["edits"] {
  const chat = chats.find((box) => !box.edits && box.conversation.prompts.includes(text.trim()));
  return chat && { chat, prompt: chat.conversation.prompts.lastIndexOf(text.trim()) };
}
