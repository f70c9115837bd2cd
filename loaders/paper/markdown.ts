import MarkdownIt from "markdown-it";
import type Token from "markdown-it/lib/token.mjs";
import {type Block, type Place, type Run, type Style, type Table, textOf} from "../../src/publish/paper/manuscript.js";
import {Typesetter} from "./latex.js";
import {tokensOf} from "./latex-tokens.js";
import {append, appendShifted} from "./runs.js";

/** Pandoc's rule: no space inside either dollar sign, and no digit after the second. */
const MATH = /^\$(?!\s)((?:\\.|[^\\$])+?)(?<!\s)\$(?!\d)/;
const REFERENCE = /(\[[^[\]]*@[^[\]]*\]|(?<![\w.])@[\w:-]+|\[\^[^[\]]*\]:?|\{[#.][^{}]*\})/;
const CAPTION = /^(Table\b[^.:]{0,8}[.:]|:\s)/;
const TAG_STYLES: Record<string, keyof Style> = {b: "isBold", strong: "isBold", i: "isItalic", em: "isItalic"};

const markdown = new MarkdownIt({html: true});
markdown.inline.ruler.before("escape", "math", (state, isSilent) => {
  const [whole, formula] = (state.src[state.pos] === "$" && MATH.exec(state.src.slice(state.pos, state.posMax))) || [];
  if (!whole) return false;
  if (!isSilent) state.push("math", "", 0).content = formula as string;
  state.pos += whole.length;
  return true;
});

/** The front matter, which names the authors, is left out with the comments, the code and the displayed formulas. */
export function readMarkdown(source: string, file: string, onUnread: (at: Place, what: string) => void): Block[] {
  const text = source.replace(/^---\n.*?\n(?:---|\.\.\.)(?=\n|$)|<!--.*?(?:-->|$)|\$\$.*?\$\$/gs, (part) =>
    part.replace(/[^\n]/g, ""),
  );
  const blocks: Block[] = [];
  let table: Table | undefined;
  let [line, level] = [1, 0];
  for (const token of markdown.parse(text, {})) {
    line = token.map ? token.map[0] + 1 : line;
    if (token.type === "heading_open") level = Number(token.tag[1]);
    else if (token.type === "heading_close") level = 0;
    else if (token.type === "table_open") {
      table = {kind: "table", caption: [], rows: [], notes: []};
      blocks.push(table);
    } else if (token.type === "table_close") table = undefined;
    else if (token.type === "tr_open") table?.rows.push({cells: [], isRuled: table.rows.length === 1});
    else if (token.type === "html_block" && /\d/.test(token.content)) onUnread({file, line}, "HTML");
    else if (token.type === "inline") {
      const runs = runsOf(token.children ?? [], {file, line});
      if (table) table.rows[table.rows.length - 1].cells.push({runs, span: 1});
      else if (runs.length > 0) blocks.push(level ? {kind: "heading", level, runs} : {kind: "paragraph", runs});
    }
  }
  return withCaptions(blocks);
}

/** A caption is the paragraph beside a table that starts with "Table 1." or with a colon. Notes on stars follow it. */
function withCaptions(blocks: Block[]): Block[] {
  const taken = new Set<Block>();
  const take = (at: number, start: RegExp): Run[] | undefined => {
    const block = blocks[at];
    if (block?.kind !== "paragraph" || taken.has(block) || !start.test(textOf(block.runs))) return undefined;
    taken.add(block);
    return block.runs;
  };
  blocks.forEach((block, at) => {
    if (block.kind !== "table") return;
    block.caption = take(at - 1, CAPTION) ?? take(at + 1, CAPTION) ?? [];
    block.notes = take(at + (taken.has(blocks[at + 1]) ? 2 : 1), /^(\*|Notes?\b)/) ?? [];
  });
  return blocks.filter((block) => !taken.has(block));
}

function runsOf(tokens: readonly Token[], start: Place): Run[] {
  const [whole, at, style]: [Run[], Place, Style] = [[], {...start}, {}];
  let runs = whole;
  for (const {type, tag, nesting, content} of tokens) {
    const [, slash, name = tag] = (type === "html_inline" && /^<(\/?)(\w+)/.exec(content)) || [];
    const isOpening = nesting > 0 || slash === "";
    if (type === "text") {
      content.split(REFERENCE).forEach((part, index) => {
        if (index % 2 === 0) append(runs, part.replaceAll("---", "—").replaceAll("--", "–"), at, style);
        else if (part.includes("@")) append(runs, "[citation]", at, {isSkipped: true});
      });
    } else if (type === "math")
      runs.push(...new Typesetter(() => {}).inline(tokensOf(`$${content}$`, at.file, at.line), style));
    // A level's name is often set as code, and so is a number that is no result.
    else if (type === "code_inline") append(runs, content, at, {...style, isSkipped: true});
    else if (name === "br") {
      append(runs, " ", at, style);
      if (type !== "html_inline") at.line++;
    } else if (name === "sup" || name === "sub") {
      if (runs !== whole) appendShifted(whole, runs, name);
      runs = isOpening ? [] : whole;
    } else if (Object.hasOwn(TAG_STYLES, name)) Object.assign(style, {[TAG_STYLES[name]]: isOpening || undefined});
  }
  return runs === whole ? whole : [...whole, ...runs];
}
