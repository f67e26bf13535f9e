import type { Host } from "../client/host.ts";

/** A line of `predict-lsp transcript`. Its other fields pass through. */
export interface Turn {
  role: "user" | "assistant";
  content: string;
  status?: string;
}

/** A row of the conversation as Claude Code holds it. */
export interface Row {
  role: string;
  text: string;
}

/**
 * Reads the session's log with the reader that `import` uses, so no prompt is learnt twice.
 * Claude Code's own list of messages has no times, starts at the last compaction, and does not mark pastes.
 */
export async function readLog(host: Pick<Host, "start">, path: string): Promise<Turn[]> {
  const child = host.start(["transcript", path], {});
  child.end();
  let printed = "";
  for await (const text of child.output) printed += text;
  const turns = printed
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line) as Turn);
  return turns.filter((turn, at) => !isLocalCommand(turn, turns[at + 1]));
}

/** A command such as /model gets no reply, and leaves the last one still to be answered. */
function isLocalCommand({ role, content }: Turn, next: Turn | undefined): boolean {
  const name = role === "user" && /^\/([\w:-]+)(\s|$)/.exec(content)?.[1];
  return Boolean(name) && (name === "predict" || next?.role !== "assistant");
}

/** Cuts the turns before the first of the rows that a rewind took back. The log shows a rewind only with the next prompt. */
export function rewound(turns: Turn[], takenBack: readonly Row[]): Turn[] | undefined {
  const prompts = takenBack.filter(({ role }) => role === "user").map(({ text }) => text.trim());
  const [first] = prompts;
  if (first === undefined) return turns;
  const places = turns.flatMap(({ role, content }, at) => (role === "user" && content.trim() === first ? [at] : []));
  const at = places.at(-prompts.filter((text) => text === first).length);
  return at === undefined ? undefined : turns.slice(0, at);
}
