const unspaced =
  /^\s*[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}，！？：；]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** The first word of `text`, with what leads up to it, if its script has no spaces. VS Code would take the whole sentence. */
export function unspacedWord(text: string): string | undefined {
  if (!unspaced.test(text)) return undefined;
  for (const { index, segment, isWordLike } of segmenter.segment(text))
    if (isWordLike) return text.slice(0, index + segment.length);
  return text;
}
