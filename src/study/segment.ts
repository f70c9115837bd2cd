import {remembering} from "./remembering.js";

/** Words and sentences by Unicode's rules, so that text without spaces, such as Chinese, is cut properly too. */

// A fixed locale, because the reader's own would change the numbers.
const wordSegmenter = new Intl.Segmenter("en", {granularity: "word"});
const sentenceSegmenter = new Intl.Segmenter("en", {granularity: "sentence"});

const SPACE = 0x20;
/** Node 20 copies the whole text for every segment, so long text is segmented a window at a time. */
const WINDOW = 2000;

function segmentsOf(segmenter: Intl.Segmenter, text: string): Intl.SegmentData[] {
  const found: Intl.SegmentData[] = [];
  for (let [start, size] = [0, WINDOW]; start < text.length; ) {
    const parts = [...segmenter.segment(text.slice(start, start + size))];
    // A boundary near the window's end may depend on what follows.
    const sure =
      start + size >= text.length ? parts : parts.filter(({index, segment}) => index + segment.length <= size / 2);
    if (sure.length === 0) size *= 2;
    for (const part of sure) {
      found.push(part);
      start += part.segment.length;
    }
  }
  return found;
}

const BEFORE_NAME = /\b(?:Mrs?|Ms|Dr|Prof|St|vs|e\.g|i\.e)\. +$/;
const BEFORE_FIGURE = String.raw`No|Nos|Fig|Art|Sec|approx|ca|est|incl|max|min|vs|pp?|e\.g|i\.e|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec`;
const FIGURE_FOLLOWS = new RegExp(String.raw`\b(?:${BEFORE_FIGURE})\. +$`);
const FIGURE_OPENS = new RegExp(String.raw`(?<=[\p{Ll}\d%)]\.)(?<!\b(?:${BEFORE_FIGURE})\.) +(?=[$€£]?\d)`, "u");

/**
 * Trimmed, and never blank. A line break always ends a sentence. Unicode's rules are mended in two places: they cut
 * "Mr. Li", and do not cut before a figure, as in "It works. 92% agree."
 */
export function sentences(text: string): string[] {
  const joined: string[] = [];
  let last = "";
  for (const {segment} of segmentsOf(sentenceSegmenter, text)) {
    const goesOn = BEFORE_NAME.test(last) || (/^[$€£]?\d/.test(segment) && FIGURE_FOLLOWS.test(last));
    joined.push(goesOn ? joined.pop() + segment : segment);
    last = segment;
  }
  return joined.flatMap((part) => part.trim().split(FIGURE_OPENS)).filter((sentence) => sentence !== "");
}

/** Without spaces and punctuation. `isn't` and `3,200.50` are one word each. */
export function words(text: string): string[] {
  return segmentsOf(wordSegmenter, text).flatMap(({segment, isWordLike}) => (isWordLike ? segment : []));
}

const countInRun = remembering(
  (run) => segmentsOf(wordSegmenter, run).filter(({segment}) => segment.trim() !== "").length,
);

/** Words and punctuation marks. The segmenter is slow, so it sees each run between spaces once, and plain words never. */
export function countTokens(text: string): number {
  let [count, start, isPlain] = [0, 0, true];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : SPACE;
    if (code === SPACE) {
      if (at > start) count += isPlain ? 1 : countInRun(text.slice(start, at));
      start = at + 1;
      isPlain = true;
    } else if ((code | 0x20) < 0x61 || (code | 0x20) > 0x7a) isPlain = false;
  }
  return count;
}
