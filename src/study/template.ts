import {listed} from "../tables/input-error.js";
import {remembering} from "./remembering.js";

/** `{{name}}`, `{{name?}}` for one that may be blank, or `{name}`, which is text unless it is a slip for a slot. */
const SLOT = /(\{\{\s*([\p{L}\p{N}_][\p{L}\p{N}_ .-]*?)(\?)?\s*\}\}|(?<![\w\\}^])\{(\w+)\})/u;

export interface Slot {
  name: string;
  mayBeBlank: boolean;
}

const piecesOf = remembering((template) => {
  const [start, ...parts] = template.split(SLOT);
  const pieces = Array.from({length: parts.length / 5}, (_, at) => {
    const [whole, slot, mark, bare, after] = parts.slice(5 * at, 5 * at + 5);
    return {whole, name: slot ?? bare, isSlot: slot !== undefined, mayBeBlank: mark !== undefined, after};
  });
  return {start, pieces};
});

export const slotsOf = (template: string): Slot[] => piecesOf(template).pieces.filter(({isSlot}) => isSlot);

/** What is wrong with a template that only these names can fill, as the end of a sentence. */
export function templateFault(template: string, names: readonly string[]): string | undefined {
  const wrong = piecesOf(template).pieces.find(({name, isSlot}) => names.includes(name) !== isSlot);
  const slots = names.map((name) => `{{${name}}}`);
  return wrong && `has ${wrong.whole}. Its slots are: ${listed(slots, 30) || "none"}`;
}

/** One pass, so that a slot inside an item's text or a model's answer stays as it is. */
export function fillTemplate(template: string, values: Readonly<Record<string, unknown>>): string {
  const {start, pieces} = piecesOf(template);
  return pieces.reduce(
    (text, {whole, name, isSlot, after}) => text + (isSlot ? (values[name] ?? "") : whole) + after,
    start,
  );
}
