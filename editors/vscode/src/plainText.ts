// Transcripts, models and file names are other people's text. These keep it text in the places that would render it.

const zeroWidthSpace = "\u200b";

/** For the status bar and quick picks, which draw `$(name)` as an icon. Tooltips and details there can hold links too. */
export function plainLabel(text: string): string {
  return plainMessage(text).replaceAll("$(", `$${zeroWidthSpace}(`);
}

/** For notifications, which turn `[label](command:...)` into a link that runs the command. */
export function plainMessage(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, " ").replaceAll("](", `]${zeroWidthSpace}(`);
}

/** What to tell the user about anything thrown. */
export function errorMessage(error: unknown): string {
  return plainMessage(error instanceof Error ? error.message : String(error));
}
