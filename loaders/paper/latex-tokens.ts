import type {Node, Root} from "@unified-latex/unified-latex-types";
import {LatexPegParser} from "@unified-latex/unified-latex-util-pegjs";
import {type Place, placeText} from "../../src/publish/paper/manuscript.js";
import {InputError} from "../../src/tables/input-error.js";

/** LaTeX as TeX meets it. An environment is a \begin and an \end, because a macro may supply either alone. */
export interface Token {
  kind: "text" | "space" | "par" | "command" | "code" | "group" | "math" | "display";
  /** The letters, or a command's name. */
  text: string;
  children?: Token[];
  at: Place;
}

/** Comments go no further than this. */
export function tokensOf(source: string, file: string, firstLine = 1): Token[] {
  // The parser would take the % in an address for a comment.
  const text = source.replace(/\\(?:url|href)\{[^{}\n]*\}/g, (address) => address.replace(/(?<!\\)[%#$]/g, "\\$&"));
  try {
    return convert((LatexPegParser.parse(text) as Root).content, {file, line: firstLine}, firstLine - 1);
  } catch (error) {
    const line = firstLine - 1 + ((error as {location?: {start: Place}}).location?.start.line ?? 1);
    const problem = error instanceof RangeError ? "Its braces are nested too deeply" : "Check its braces and $ signs";
    throw new InputError(`${placeText({file, line})}: this LaTeX cannot be read. ${problem}.`);
  }
}

function convert(nodes: readonly Node[], outer: Place, linesBefore: number): Token[] {
  const tokens: Token[] = [];
  for (const node of nodes) {
    const at = node.position ? {file: outer.file, line: linesBefore + node.position.start.line} : outer;
    const add = (kind: Token["kind"], text = "", children?: Token[]): void =>
      void tokens.push({kind, text, children, at});
    const inner = (): Token[] => convert((node as Root).content, at, linesBefore);
    const last = tokens.at(-1);
    if (node.type === "string") {
      // Packages' own commands have an @ in their names.
      const isRestOfName = last?.kind === "command" && /^(@\w|[a-z]+@)/i.test(last.text + node.content);
      if (isRestOfName) last.text += node.content;
      else add("text", node.content);
    } else if (node.type === "macro") add("command", node.escapeToken === "" ? `${node.content}script` : node.content);
    else if (node.type === "whitespace" || (node.type === "comment" && node.leadingWhitespace)) add("space");
    else if (node.type === "parbreak") add("par");
    else if (node.type === "verb") add("code", node.content);
    else if (node.type === "group") add("group", "", inner());
    else if (node.type === "inlinemath") add("math", "", inner());
    else if (node.type === "displaymath" || node.type === "mathenv") add("display", "", inner());
    else if (node.type === "environment") {
      const name: Token[] = [{kind: "text", text: node.env, at}];
      add("command", "begin");
      add("group", "", name);
      for (const token of inner()) tokens.push(token);
      add("command", "end");
      add("group", "", name);
    }
  }
  return tokens;
}

/** The tokens as they were typed, near enough to read a name or a number. */
export function sourceOf(tokens: readonly Token[] = []): string {
  const typed = ({kind, text, children}: Token): string =>
    kind === "command" ? `\\${text}` : kind === "space" ? " " : text + sourceOf(children);
  return tokens.map(typed).join("").trim();
}

export const isCommand = (token: Token | undefined, name: string): boolean =>
  token?.kind === "command" && token.text === name;

/** Hands out tokens, and the arguments that follow a command. */
export class Cursor {
  /** The next token is the last. */
  private readonly rest: Token[];

  constructor(tokens: readonly Token[]) {
    this.rest = tokens.toReversed();
  }

  next(): Token | undefined {
    return this.rest.pop();
  }

  peek(ahead = 0): Token | undefined {
    return this.rest.at(-1 - ahead);
  }

  putBack(tokens: readonly Token[]): void {
    for (let index = tokens.length - 1; index >= 0; index--) this.rest.push(tokens[index]);
  }

  skipSpaces(): void {
    while (this.peek()?.kind === "space") this.next();
  }

  /** Passes this sign, if it comes next. */
  take(sign: string): boolean {
    const ahead = this.peek()?.kind === "space" ? 1 : 0;
    const isThere = this.peek(ahead)?.kind === "text" && this.peek(ahead)?.text === sign;
    if (isThere) this.rest.length -= ahead + 1;
    return isThere;
  }

  optional(open = "[", close = "]"): Token[] | undefined {
    if (!this.take(open)) return undefined;
    const tokens: Token[] = [];
    while (this.peek() && !this.take(close)) tokens.push(this.next() as Token);
    return tokens;
  }

  /** What is in the next braces, or else the next letter or command. */
  argument(): Token[] {
    this.skipSpaces();
    const token = this.next();
    if (token?.kind === "group") return token.children as Token[];
    if (token?.kind !== "text" || token.text.length === 1) return token ? [token] : [];
    this.putBack([{...token, text: token.text.slice(1)}]);
    return [{...token, text: token.text[0]}];
  }

  /** The required arguments of a pattern such as "omm": m is required, o is in brackets, p in parentheses. */
  read(pattern: string): Token[][] {
    if (pattern) this.take("*");
    return [...pattern].flatMap((letter) => {
      if (letter === "m") return [this.argument()];
      this.optional(...(letter === "p" ? ["(", ")"] : []));
      return [];
    });
  }

  /** All up to the \end of the environment that has just begun. */
  body(name: string): Token[] {
    const tokens: Token[] = [];
    let depth = 1;
    for (let token = this.next(); token; token = this.next()) {
      const step = Number(isCommand(token, "begin")) - Number(isCommand(token, "end"));
      if (step !== 0 && sourceOf(this.peek()?.children) === name) depth += step;
      if (depth === 0) break;
      tokens.push(token);
    }
    this.next();
    return tokens;
  }
}
