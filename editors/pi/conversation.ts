import type { ExtensionContext, SessionMessageEntry } from "@earendil-works/pi-coding-agent";
import type { Conversation } from "../claude-code/client/server.ts";

type Message = SessionMessageEntry["message"];

/** The fields that the server's reader looks at. Leaving out images, reasoning and file contents keeps a long session small. */
const fields = (
  "type id cwd timestamp message role content text stopReason command excludeFromContext " +
  "name arguments path toolCallId isError nestedCalls calls status"
).split(" ");

export function textOf(content: string | { type: string; text?: string }[]): string {
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");
}

/** The current branch as pi would log it. The server reads it as `import` will, so no prompt is learnt twice. */
export function conversationOf(
  session: ExtensionContext["sessionManager"],
  notTyped: ReadonlySet<string>,
): Pick<Conversation, "id" | "turns" | "transcript"> {
  const id = session.getSessionId();
  const entries = session.getBranch().flatMap((entry) => {
    const message = entry.type === "message" && spoken(entry.message, notTyped);
    return message ? [{ ...entry, message }] : [];
  });
  if (entries.length === 0) return { id, turns: [] };
  const records = [{ type: "session", id, cwd: session.getCwd() }, ...entries];
  return { id, transcript: records.map((record) => `${JSON.stringify(record, fields)}\n`).join("") };
}

function spoken(message: Message, notTyped: ReadonlySet<string>): Message | undefined {
  switch (message.role) {
    case "user":
      return notTyped.has(textOf(message.content)) ? undefined : message;
    case "assistant":
      return { ...message, content: message.content.map(withoutWrittenText) };
    case "toolResult":
      return { ...message, content: [] };
    case "bashExecution":
      return message;
    default:
      return undefined;
  }
}

function withoutWrittenText<Block extends object>(block: Block): Block {
  return "arguments" in block ? { ...block, arguments: { ...(block.arguments as object), content: undefined } } : block;
}
