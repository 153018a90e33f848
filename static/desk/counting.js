// The three ways to measure a summary. summarizer/text/counting.py is the server's twin.

const segmenter = new Intl.Segmenter("ja", { granularity: "grapheme" });
const HALF_WIDTH =
  /^[\0-\x7f\xa5\xc0-\xd6\xd8-\xf6\xf8-\u024f\u1e00-\u1eff\uff61-\uffdc\uffe8-\uffee]/;
// The marks in ｶﾞ and ﾊﾟ join the character before them, yet take a half cell of their own.
const HALF_WIDTH_MARK = /(?<=[^\0-\x1f])[\uff9e\uff9f]/g;
const DIGIT_PAIR = /(?<![0-9])[0-9]{2}(?![0-9])/g;

export function graphemes(text) {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** Splits the text into a sign's cells. Each has a `size` of 1, or 0.5 if it is half-width. */
export function cells(text, rule) {
  const pairs = new Set(
    rule === "vertical" ? Array.from(text.matchAll(DIGIT_PAIR), (m) => m.index) : [],
  );
  const found = [];
  for (const { segment, index } of segmenter.segment(text)) {
    if (pairs.has(index - 1)) {
      found.at(-1).text += segment;
    } else if (rule === "width") {
      const marks = segment.match(HALF_WIDTH_MARK)?.length ?? 0;
      found.push({ text: segment, size: (HALF_WIDTH.test(segment) ? 0.5 : 1) + marks / 2 });
    } else {
      found.push({ text: segment, size: 1 });
    }
  }
  return found;
}

export function count(text, rule) {
  return cells(text, rule).reduce((sum, cell) => sum + cell.size, 0);
}

/** Returns the longest start of the text that fits, and the rest. */
export function splitAtLimit(text, rule, limit) {
  let fitting = "";
  let used = 0;
  for (const cell of cells(text, rule)) {
    used += cell.size;
    if (used > limit) break;
    fitting += cell.text;
  }
  return [fitting, text.slice(fitting.length)];
}

/** Counts the characters that one contiguous change inserted and deleted. */
export function difference(before, after) {
  const old = graphemes(before);
  const current = graphemes(after);
  const shorter = Math.min(old.length, current.length);
  let same = 0;
  while (same < shorter && old[same] === current[same]) same += 1;
  for (let back = 1; same < shorter && old.at(-back) === current.at(-back); back += 1) same += 1;
  return { inserted: current.length - same, deleted: old.length - same };
}
