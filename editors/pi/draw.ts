import { CURSOR_MARKER, renderFakeCursor, visibleWidth } from "@earendil-works/pi-tui";

const graphemes = new Intl.Segmenter();

/** Draws ghost text from the cursor on, over as many rows as it needs. With no cursor on a blank there is no result. */
export function withGhost(
  lines: string[],
  ghost: string,
  padding: number,
  dim: (text: string) => string,
): string[] | undefined {
  const cursor = CURSOR_MARKER + renderFakeCursor(" ");
  const at = lines.findIndex((line) => line.includes(cursor));
  const [before, after] = lines[at]?.split(cursor) ?? [];
  if (before === undefined || after === undefined) return undefined;

  const frame = after.replace(/^ +/, ""); // another extension's editor may have one
  const blank = 1 + after.length - frame.length;
  const [first = "", ...rest] = wrap(ghost, blank - padding, visibleWidth(before) + blank - 2 * padding);
  const underCursor = graphemes.segment(first).containing(0)?.segment ?? " ";
  const filling = " ".repeat(blank - Math.max(1, visibleWidth(first)));
  const row = CURSOR_MARKER + renderFakeCursor(dim(underCursor)) + dim(first.slice(underCursor.length));
  return lines.toSpliced(at, 1, before + row + filling + frame, ...rest.map((text) => " ".repeat(padding) + dim(text)));
}

/** Breaks between words, and inside one only if it is wider than a row. */
function wrap(text: string, firstWidth: number, width: number): string[] {
  const rows: string[] = [];
  let row = "";
  for (const word of text.match(/ |[^ ]+/g) ?? []) {
    const pieces = visibleWidth(word) > width ? [...graphemes.segment(word)].map(({ segment }) => segment) : [word];
    for (const piece of pieces) {
      if (visibleWidth(row + piece) <= (rows.length > 0 ? width : firstWidth)) {
        row += piece;
      } else {
        rows.push(row);
        row = visibleWidth(piece) > width ? "" : piece.trimStart();
      }
    }
  }
  return row ? [...rows, row] : rows;
}
