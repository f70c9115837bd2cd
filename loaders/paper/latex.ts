import {KEYED_COMMANDS, keyText} from "../../src/publish/exports/keyed.js";
import {
  type Block,
  type Place,
  type Run,
  type Style,
  type Table,
  type TableRow,
  textOf,
} from "../../src/publish/paper/manuscript.js";
import {
  ACCENTS,
  DECLARATIONS,
  FLOATS,
  HEADINGS,
  JOINED,
  LEFT_OUT,
  RULES,
  SILENT,
  SYMBOLS,
  TABULARS,
  WRAPPERS,
} from "./latex-commands.js";
import {Cursor, isCommand, sourceOf, type Token, tokensOf} from "./latex-tokens.js";
import {append, appendShifted} from "./runs.js";

interface Mode extends Style {
  isMath?: boolean;
}

interface Float {
  caption: Run[];
  label?: string;
  tables: Table[];
  notes: Run[];
}

/** Turns expanded LaTeX into paragraphs and tables. */
export class Typesetter {
  readonly blocks: Block[] = [];
  private runs: Run[] = [];
  private footnotes: Run[][] = [];
  private float?: Float;
  private isInline = false;

  constructor(
    private readonly onUnread: (at: Place, what: string, tokens?: Token[]) => void,
    /** What the exported \est macros print, by key and then by command. */
    private readonly keyed: ReadonlyMap<string, Record<string, string>> = new Map(),
  ) {}

  /** Of the preamble only the title is read, and nothing after the document's end. */
  document(tokens: Token[]): Block[] {
    this.read(this.withoutPreamble(tokens), {});
    this.endParagraph();
    return this.blocks;
  }

  /** The tokens as one passage, with spaces for any breaks. */
  inline(tokens: readonly Token[], mode: Mode = {}): Run[] {
    const {runs, isInline} = this;
    [this.runs, this.isInline] = [[], true];
    this.read(tokens, mode);
    const result = this.runs;
    [this.runs, this.isInline] = [runs, isInline];
    return result;
  }

  private withoutPreamble(tokens: Token[]): Token[] {
    const start = tokens.findIndex(
      (one, at) => isCommand(one, "begin") && sourceOf(tokens[at + 1]?.children) === "document",
    );
    if (start < 0) return tokens;
    const title = tokens.findIndex((one, at) => at < start && isCommand(one, "title"));
    if (title >= 0) this.command(tokens[title], new Cursor(tokens.slice(title + 1, start)), {});
    return new Cursor(tokens.slice(start + 2)).body("document");
  }

  private write(text: string, at: Place, {isMath, ...style}: Mode): void {
    append(this.runs, text, at, style);
  }

  private endParagraph(): void {
    const last = this.runs.at(-1);
    if (this.isInline && last) append(this.runs, " ", last);
    if (this.isInline) return;
    if (last && this.float) this.float.notes.push(...this.runs, {...last, text: " "});
    else if (last) this.blocks.push({kind: "paragraph", runs: this.runs});
    for (const runs of this.footnotes.splice(0)) this.blocks.push({kind: "caption", runs});
    this.runs = [];
  }

  private read(tokens: readonly Token[], outer: Mode): void {
    const cursor = new Cursor(tokens);
    let mode = outer;
    for (let token = cursor.next(); token; token = cursor.next()) {
      const {kind, text, at, children = []} = token;
      if (kind === "text") this.write(mode.isMath ? inMath(text) : inText(text, cursor), at, mode);
      else if (kind === "space") this.write(this.gap(mode), at, mode);
      else if (kind === "par") this.endParagraph();
      else if (kind === "code") this.write(text, at, {...mode, isSkipped: true});
      else if (kind === "group") this.read(this.withoutPreamble(children), mode);
      else if (kind === "math") this.read(children, {...mode, isMath: true});
      else if (kind === "display") this.write(" [formula] ", at, {isSkipped: true});
      else if (DECLARATIONS.has(text)) mode = {...mode, ...DECLARATIONS.get(text)};
      // A trailing space marks LaTeX's own command, under a name that the author has given it with \let.
      else this.command({...token, text: text.trimEnd() || text}, cursor, mode);
    }
  }

  /** A formula ignores spaces, but "[1, 200]" must not become one number. */
  private gap({isMath}: Mode): string {
    return !isMath || this.runs.at(-1)?.text.endsWith(",") ? " " : "";
  }

  private command({text: name, at}: Token, cursor: Cursor, mode: Mode): void {
    const [wrapper, silent, level, joins] = [
      WRAPPERS.get(name),
      SILENT.get(name),
      HEADINGS.get(name),
      JOINED.get(name),
    ];
    const write = (text = "", own = mode): void => this.write(text, at, own);
    if (SYMBOLS.has(name)) write(SYMBOLS.get(name));
    else if (silent !== undefined) cursor.read(silent);
    else if (wrapper) {
      const isMath = mode.isMath && !/^text|box$/.test(name);
      this.read(cursor.read(wrapper[0]).at(-1) as Token[], {...mode, isMath, ...wrapper[1]});
    } else if (ACCENTS.has(name)) write((textOf(this.inline(cursor.argument())) + ACCENTS.get(name)).normalize());
    else if (/^(\^script|_script|textsuperscript|textsubscript|tnote)$/.test(name))
      appendShifted(this.runs, this.inline(cursor.argument(), mode), /^_|sub/.test(name) ? "sub" : "sup");
    else if (name === "ensuremath") this.read(cursor.argument(), {...mode, isMath: true});
    else if (name === "xspace") write(/^[.,;:!?')/-]/.test(cursor.peek()?.text ?? "") ? "" : " ");
    else if (name === "\\") {
      if (cursor.peek()?.kind !== "space") cursor.read("o");
      write(" ");
    } else if (joins) {
      cursor.read(`o${"m".repeat(joins.length)}`).forEach((part, index) => {
        write(joins[index]);
        this.read(part, mode);
      });
    } else if (/cite|^(eq|auto|page|name|[cCv])?ref$/.test(name)) {
      cursor.read("oom");
      write(name.includes("cite") ? "[citation]" : "[ref]", {...mode, isSkipped: true});
    } else if (KEYED_COMMANDS.has(name)) this.estimate(name, at, cursor, mode);
    else if (name === "footnote") this.footnotes.push(this.inline(cursor.read("om")[0]));
    else if (name === "caption" || name === "captionof") {
      const runs = this.inline(cursor.read(name === "caption" ? "om" : "mom").at(-1) as Token[]);
      if (this.float?.caption.length === 0) this.float.caption = runs;
      else this.footnotes.push(runs);
    } else if (name === "label") {
      const label = sourceOf(cursor.argument());
      if (this.float) this.float.label ??= label;
    } else if (name === "par" || name === "item") {
      this.endParagraph();
      if (name === "item") this.read(cursor.optional() ?? [], mode);
      write(" ");
    } else if (level) {
      this.endParagraph();
      this.blocks.push({kind: "heading", level, runs: this.inline(cursor.read("om")[0])});
    } else if (name === "begin") this.environment(sourceOf(cursor.argument()), at, cursor, mode);
    else if (name === "end") {
      cursor.argument();
      this.endParagraph();
    } else if (/^[a-z]/i.test(name)) {
      const unread: Token[] = [];
      if (cursor.peek()?.text === "[") cursor.optional();
      while (cursor.peek()?.kind === "group") unread.push(cursor.next() as Token);
      this.onUnread(at, `the command \\${name}`, unread);
    }
  }

  private estimate(command: string, at: Place, cursor: Cursor, mode: Mode): void {
    const study = sourceOf(cursor.optional());
    const [measure, levels] = cursor.read("mm").map(sourceOf);
    const key = keyText(study, measure, levels.split(","));
    const printed = this.keyed.get(key)?.[command];
    if (!printed) this.onUnread(at, `\\${command}{${measure}}{${levels}}, which the exported macros lack`);
    const keyed = {key, field: KEYED_COMMANDS.get(command) as string};
    this.write(printed ? textOf(this.inline(tokensOf(printed, at.file))) : "??", at, {...mode, keyed});
  }

  private environment(name: string, at: Place, cursor: Cursor, mode: Mode): void {
    const [tabular, float] = [TABULARS.get(name), FLOATS.get(name)];
    this.endParagraph();
    if (LEFT_OUT.test(name)) cursor.body(name);
    else if (tabular ?? float) {
      cursor.read((tabular ?? float) as string);
      const body = cursor.body(name);
      if (this.isInline) this.read(body, mode);
      else if (!tabular) this.within(() => this.read(body, mode));
      else this.within(() => this.float?.tables.push({kind: "table", caption: [], notes: [], rows: this.rowsOf(body)}));
    } else {
      if (name === "abstract") this.blocks.push({kind: "heading", level: 2, runs: [{...at, text: "Abstract"}]});
      cursor.optional();
      if (/^(adjustbox|multicols|spacing)$/.test(name)) cursor.argument();
    }
  }

  /** Gives the tables that `read` finds the caption and notes that it finds, after those of any float around it. */
  private within(read: () => void): void {
    const outer = this.float;
    const float: Float = {caption: [], tables: [], notes: []};
    this.float = float;
    read();
    this.endParagraph();
    this.float = outer;
    for (const table of float.tables) {
      const gap = table.caption.length > 0 && float.caption.length > 0 ? [{...float.caption[0], text: " "}] : [];
      // Each table has copies of its own, because a number is found again by its run.
      table.caption.push(...structuredClone([...gap, ...float.caption]));
      table.notes.push(...structuredClone(float.notes));
      table.label ??= float.label;
    }
    (outer?.tables ?? this.blocks).push(...float.tables);
    if (float.tables.length > 0) return;
    if (outer) outer.notes.push(...float.notes);
    for (const runs of [outer ? [] : float.notes, float.caption])
      if (runs.length > 0) this.blocks.push({kind: "caption", runs});
  }

  private rowsOf(body: Token[]): TableRow[] {
    const cursor = new Cursor(body);
    const rows: TableRow[] = [{cells: []}];
    let tokens: Token[] = [];
    const endCell = (): void => {
      const at = tokens.findIndex((token) => isCommand(token, "multicolumn"));
      const span = at < 0 ? 1 : Math.min(200, Number(sourceOf(new Cursor(tokens.slice(at + 1)).argument())) || 1);
      rows[rows.length - 1].cells.push({runs: this.inline(tokens), span});
      tokens = [];
    };
    for (let token = cursor.next(); token; token = cursor.next()) {
      if (token.kind === "text" && token.text === "&") endCell();
      else if (isCommand(token, "\\") || isCommand(token, "tabularnewline")) {
        if (cursor.peek()?.kind !== "space") cursor.read("o");
        endCell();
        rows.push({cells: []});
      } else if (isCommand(token, "begin")) {
        const name = cursor.next() as Token;
        tokens.push(token, name, ...cursor.body(sourceOf([name])), {...token, text: "end"}, name);
      } else {
        if (token.kind === "command" && RULES.test(token.text)) rows[rows.length - 1].isRuled = true;
        tokens.push(token);
      }
    }
    endCell();
    return rows.filter(({cells}) => cells.some(({runs}) => runs.length > 0));
  }
}

const inMath = (text: string): string =>
  /^[=<>]$/.test(text) ? ` ${text} ` : text.replace("-", "−").replace(/[~&]/, " ");

/** Makes dashes and quotation marks of the signs that TeX joins. */
function inText(text: string, cursor: Cursor): string {
  const repeats = (): boolean => cursor.peek()?.kind === "text" && cursor.take(text);
  if (text === "-" && repeats()) return repeats() ? "—" : "–";
  if (text === "`") return repeats() ? "“" : "‘";
  if (text === "'") return repeats() ? "”" : "’";
  return text.replace(/[~&]/g, " ").replace(/[{}]/, "");
}
