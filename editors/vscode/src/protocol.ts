// The parts of docs/protocol.md that this client uses.
import { NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export interface Ahead {
  state: string;
  label: string;
  note?: string;
  draft?: string;
}

export interface Prediction {
  uri: string;
  conversation: string;
  id: string;
  text: string;
  ahead?: Ahead;
}

export interface Status {
  state: string;
  /** What makes it incognito. */
  incognito?: "conversation" | "settings";
  chat: boolean;
  prompt?: Range;
  transcript?: string;
  message?: string;
  model?: string;
  modelFailure?: { reason: string; message: string };
  memory?: string;
  ahead?: Ahead;
}

export interface FollowUps {
  items?: { text: string; title: string; category: string }[] | null;
  starters?: boolean;
  summary?: string;
  topics?: string[] | null;
  commands?: string[] | null;
  reason?: string;
  message?: string;
}

export interface Draft {
  draft: string;
  prompt: string;
  label: string;
  files: { uri: string; before: string; after: string }[];
}

export interface CompleteParams {
  model: string;
  messages: { role: string; content: string }[];
  maxTokens: number;
}

export interface ConversationParams {
  uri: string;
  id: string;
  host: "vscode";
  busy: boolean;
  /** Left out, the server keeps what it knows of the conversation. */
  incognito?: boolean;
  commands: string[];
  root?: string;
  turns?: [];
  transcript?: string;
}

export const badKey = "bad-key";

export const setConversation = new NotificationType<ConversationParams>("predict/setConversation");
export const configure = new NotificationType<{ uri: string; incognito: boolean }>("predict/configure");
export const feedback = new NotificationType<{ id: string; action: "shown" | "partial" | "dismissed" }>(
  "predict/feedback",
);
export const prediction = new NotificationType<Prediction>("predict/prediction");
export const clear = new NotificationType<{ uri: string }>("predict/clear");
export const status = new RequestType<{ uri?: string }, Status, void>("predict/status");
export const followUps = new RequestType<{ uri: string; filter?: string; local?: boolean }, FollowUps, void>(
  "predict/followUps",
);
export const previewDraft = new RequestType<{ uri: string }, Draft, void>("predict/previewDraft");
export const complete = new RequestType<CompleteParams, { text: string }, void>("predict/complete");
