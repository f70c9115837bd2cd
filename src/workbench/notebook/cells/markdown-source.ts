import MarkdownIt from "markdown-it";
import {splitTemplate, type Template} from "./template.js";

/** HTML stays text, so that prose from a link is safe to show before the reader has let any code run. */
export const markdown = new MarkdownIt({html: false, linkify: true, typographer: true});
markdown.linkify.set({fuzzyLink: false, fuzzyEmail: false});

const CODE_SPAN = /(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)/gs;

/** Where each line starts, and then where the text ends. */
export function lineStarts(source: string): number[] {
  return [0, ...Array.from(source.matchAll(/\r\n?|\n/g), ({0: ending, index}) => index + ending.length), source.length];
}

/** Tells whether a place in the source is within a block or a span of code. */
export function codeIn(source: string): (at: number) => boolean {
  const starts = lineStarts(source);
  const isCode = new Uint8Array(source.length);
  for (const {type, map} of markdown.parse(source, {})) {
    if (!map) continue;
    const [from, to] = map.map((line) => starts[line]);
    if (type === "fence" || type === "code_block") isCode.fill(1, from, to);
    if (type !== "inline") continue;
    for (const {0: span, index} of source.slice(from, to).matchAll(CODE_SPAN))
      isCode.fill(1, from + index, from + index + span.length);
  }
  return (at) => isCode[at] === 1;
}

export function splitMarkdown(source: string): Template {
  const isCode = codeIn(source);
  return splitTemplate(source, (at) => !isCode(at));
}
