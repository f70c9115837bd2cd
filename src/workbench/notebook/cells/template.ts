import {parseExpressionAt} from "acorn";

/** Framework's own, so that a cell which runs here also builds there. */
export const SYNTAX = {ecmaVersion: 13, sourceType: "module"} as const;

/** Text with `${…}` in it. There is one more part than there are expressions. */
export interface Template {
  parts: string[];
  expressions: string[];
}

/** `isLive` is asked about each `${`, with its place and the text before it, less the expressions. */
export function splitTemplate(source: string, isLive: (index: number, before: string) => boolean): Template {
  const template: Template = {parts: [], expressions: []};
  let from = 0;
  for (const {index} of source.matchAll(/(?<!\\)\$\{/g)) {
    const part = source.slice(from, index);
    if (index < from || !isLive(index, [...template.parts, part].join(" "))) continue;
    const {end} = parseExpressionAt(source, index + 2, {...SYNTAX, preserveParens: true});
    const closing = /^\s*\}/.exec(source.slice(end));
    if (!closing)
      throw new SyntaxError(`The \${ on line ${source.slice(0, index).split("\n").length} has no closing }.`);
    template.parts.push(part);
    from = end + closing[0].length;
    template.expressions.push(source.slice(index + 2, from - 1));
  }
  template.parts.push(source.slice(from));
  return template;
}

export function joinTemplate({parts, expressions}: Template): string {
  return parts.reduce((text, part, index) => `${text}\${${expressions[index - 1]}}${part}`);
}
