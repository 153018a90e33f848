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

export function count(text, rule) {
  const clusters = graphemes(text);
  if (rule === "width") {
    const marks = (text.match(HALF_WIDTH_MARK)?.length ?? 0) / 2;
    return clusters.reduce((sum, cluster) => sum + (HALF_WIDTH.test(cluster) ? 0.5 : 1), marks);
  }
  if (rule === "vertical") return clusters.length - (text.match(DIGIT_PAIR)?.length ?? 0);
  return clusters.length;
}

/** The longest start of the text that fits, and the rest. */
export function splitAtLimit(text, rule, limit) {
  let fitting = "";
  for (const cluster of graphemes(text)) {
    if (count(fitting + cluster, rule) > limit) break;
    fitting += cluster;
  }
  return [fitting, text.slice(fitting.length)];
}

/** How many characters one contiguous change added and removed. */
export function difference(before, after) {
  const [old, current] = [graphemes(before), graphemes(after)];
  const shorter = Math.min(old.length, current.length);
  let same = 0;
  while (same < shorter && old[same] === current[same]) same += 1;
  for (let back = 1; same < shorter && old.at(-back) === current.at(-back); back += 1) same += 1;
  return { inserted: current.length - same, deleted: old.length - same };
}
