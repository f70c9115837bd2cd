import {type Place, placeText} from "../../src/publish/paper/manuscript.js";
import {InputError} from "../../src/tables/input-error.js";
import {Cursor, isCommand, sourceOf, type Token} from "./latex-tokens.js";

interface Macro {
  /** For each argument, its default if it is optional. */
  parameters: (Token[] | undefined)[];
  body: Token[];
}

/** Gives a file's tokens. Only a package may be absent. */
export type Opener = (name: string, at: Place, isPackage?: boolean) => Token[];

/** Far more than a book's, and reached within a second by a macro or a file that uses itself. */
const MOST_TOKENS = 5_000_000;
const MACRO_COST = 25;
const MOST_DEPTH = 200;

const DEFINERS = /^((re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|(re)?newrobustcmd)$/;
const TEX_CONDITIONALS = /^if(x|num|dim|odd|case|cat|defined|csname|[hvm]mode|pdf|xetex|luatex|@.*)?$/;

/** Does what TeX does before it sets any type: reads other files, expands the author's macros, and decides conditionals. */
export class Expander {
  private readonly macros = new Map<string, Macro>();
  private readonly flags = new Map([
    ["iftrue", true],
    ["iffalse", false],
  ]);
  private readonly hidden = new Set<string>();
  private budget = MOST_TOKENS;

  constructor(
    private readonly open: Opener,
    private readonly onUnread: (at: Place, what: string, tokens: Token[]) => void,
  ) {}

  /** Of a package, only the definitions are wanted. */
  expand(tokens: readonly Token[], depth = 0, isPackage = false): Token[] {
    const cursor = new Cursor(tokens);
    const result: Token[] = [];
    for (let token = cursor.next(); token; token = cursor.next()) {
      if (--this.budget < 0 || depth > MOST_DEPTH) {
        throw new InputError(
          `${placeText(token.at)}: a macro or an \\input here never ends. See whether it uses itself.`,
        );
      }
      if (token.kind !== "command") {
        result.push(
          token.children && !isPackage ? {...token, children: this.expand(token.children, depth + 1)} : token,
        );
        continue;
      }
      if (/^[a-z]/i.test(token.text)) cursor.skipSpaces();
      if (this.define(token, cursor) || this.decide(token, cursor) || isPackage) continue;
      const included = this.include(token, cursor, depth);
      const replacement = included ? [] : this.replacement(token, cursor);
      if (replacement) {
        this.budget -= MACRO_COST;
        cursor.putBack(replacement);
      }
      for (const one of included ?? (replacement ? [] : [token])) result.push(one);
    }
    return result;
  }

  private include({text, at}: Token, cursor: Cursor, depth: number): Token[] | undefined {
    if (text === "usepackage") {
      for (const name of sourceOf(cursor.read("om")[0]).split(","))
        this.expand(this.open(name.trim(), at, true), depth + 1, true);
      return [];
    }
    if (!/^(input|include|subfile|(sub)?import)$/.test(text)) return undefined;
    const parts: Token[] = [];
    if (cursor.peek()?.kind === "group") parts.push(...cursor.read(text.endsWith("import") ? "mm" : "m").flat());
    else while (cursor.peek()?.kind === "text") parts.push(cursor.next() as Token);
    const tokens = this.expand(this.open(sourceOf(this.expand(parts, depth + 1)), at), depth + 1);
    // A subfile's own \end{document} does not end the paper.
    return text === "subfile" ? [{kind: "group", text: "", children: tokens, at}] : tokens;
  }

  private replacement({text, at}: Token, cursor: Cursor): Token[] | undefined {
    const environment = (text === "begin" || text === "end") && sourceOf(cursor.peek()?.children);
    if (environment && this.hidden.has(environment)) {
      cursor.next();
      cursor.body(environment);
      return [];
    }
    const macro = this.macros.get(environment ? `${text} ${environment}` : text);
    if (!macro) return undefined;
    if (environment) cursor.next();
    const given = macro.parameters.map((fallback) => (fallback ? (cursor.optional() ?? fallback) : cursor.argument()));
    return substituted(macro.body, given, at);
  }

  private define({text, at}: Token, cursor: Cursor): boolean {
    const name = (): string => sourceOf(cursor.read("m")[0]).replace(/^\\/, "");
    const numbered = (): Macro["parameters"] => {
      const length = Math.min(9, Number(sourceOf(cursor.optional())));
      const fallback = cursor.optional();
      return Array.from({length}, (_, index) => (index === 0 ? fallback : undefined));
    };
    const set = (name: string, parameters: Macro["parameters"], body = cursor.argument()): void => {
      // What is built of LaTeX's internals only changes how a standard command looks.
      const isInternal = /\\[a-z]*@[a-z]/i.test(sourceOf(body));
      if (!isInternal && !(text === "providecommand" && this.macros.has(name)))
        this.macros.set(name, {parameters, body});
    };
    if (DEFINERS.test(text)) set(name(), numbered());
    else if (/^(New|Renew|Declare)DocumentCommand$/.test(text)) {
      const defined = name();
      const letters = cursor.argument().flatMap(({kind, text}) => (kind === "text" ? [...text] : []));
      const body = cursor.argument();
      const parameters = letters.map((letter) => (letter === "m" ? undefined : []));
      if (letters.every((letter) => "moO".includes(letter))) set(defined, parameters, body);
    } else if (/^[egx]?def$/.test(text)) {
      const [defined, pattern] = [name(), [] as Token[]];
      while (cursor.peek() && cursor.peek()?.kind !== "group") pattern.push(cursor.next() as Token);
      const body = cursor.argument();
      if (/^(#\d)*$/.test(sourceOf(pattern))) set(defined, Array.from({length: sourceOf(pattern).length / 2}), body);
    } else if (text === "let") {
      const defined = name();
      cursor.take("=");
      const other = name();
      const [flag, macro] = [this.flags.get(other), this.macros.get(other)];
      if (flag !== undefined) this.flags.set(defined, flag);
      // \let\old\cite saves a command that is about to be redefined, and must go on meaning LaTeX's own.
      else this.macros.set(defined, macro ?? {parameters: [], body: [{kind: "command", text: `${other} `, at}]});
    } else if (/^(re)?newenvironment$/.test(text)) {
      const defined = name();
      const [parameters, begin, end] = [numbered(), cursor.argument(), cursor.argument()];
      if (/\\(comment|iffalse|setbox)/.test(sourceOf(begin))) this.hidden.add(defined);
      else if (defined !== "abstract") {
        set(`begin ${defined}`, parameters, begin);
        set(`end ${defined}`, [], end);
      }
    } else if (text === "excludecomment" || text === "NewEnviron") this.hidden.add(name());
    else if (text === "newif") this.flags.set(name(), false);
    else {
      const [, flag, value] = /^(.+)(true|false)$/.exec(text) ?? [];
      if (!this.flags.has(`if${flag}`)) return false;
      this.flags.set(`if${flag}`, value === "true");
    }
    return true;
  }

  private isConditional(token: Token): boolean {
    return token.kind === "command" && (this.flags.has(token.text) || TEX_CONDITIONALS.test(token.text));
  }

  /** Where the test cannot be decided, neither branch is read, since one of them is not meant to be seen. */
  private decide(token: Token, cursor: Cursor): boolean {
    const isOfPackage = /^if(?!f$)/.test(token.text) && !this.macros.has(token.text) && cursor.peek()?.kind !== "group";
    if (!this.isConditional(token) && !isOfPackage) return false;
    let holds = this.flags.get(token.text);
    if (token.text === "ifdefined") holds = this.macros.has(cursor.next()?.text ?? "");
    if (token.text === "if" && cursor.peek()?.text === "0") holds = false;
    const branches: Token[][] = [[]];
    let depth = 0;
    for (let next = cursor.next(); next && !(depth === 0 && isCommand(next, "fi")); next = cursor.next()) {
      depth += Number(this.isConditional(next)) - Number(isCommand(next, "fi"));
      if (depth === 0 && isCommand(next, "else")) branches.push([]);
      else branches[branches.length - 1].push(next);
    }
    cursor.skipSpaces();
    if (holds === undefined) this.onUnread(token.at, `the test \\${token.text}`, branches.flat());
    else cursor.putBack(branches[holds ? 0 : 1] ?? []);
    return true;
  }
}

/** A macro's body, placed on the line that uses it, with its arguments in place of #1 and the rest. */
function substituted(body: readonly Token[], given: readonly Token[][], at: Place): Token[] {
  const cursor = new Cursor(body);
  const result: Token[] = [];
  for (let token = cursor.next(); token; token = cursor.next()) {
    const isParameter = token.kind === "text" && token.text === "#" && /^[\d#]/.test(cursor.peek()?.text ?? "");
    const [digit] = isParameter ? cursor.argument() : [];
    if (digit) for (const one of given[Number(digit.text) - 1] ?? [digit]) result.push(one);
    else result.push({...token, at, children: token.children && substituted(token.children, given, at)});
  }
  return result;
}
