import * as z from "zod";
import {choiceForm} from "../../../study/answers.js";
import {EntryError} from "../../../tables/input-error.js";

const QUOTE_IT = "give a text, or a list of the user's turns. A text that starts with {{ or holds a colon needs quotes";

const template = z.string().regex(/\S/, "the text is blank");
const turns = z.union([template.transform((one) => [one]), z.array(template)], QUOTE_IT);
const maxTokens = z.int().min(1).max(200_000);
const temperature = z.number().min(0).max(2);

const choices = z
  .array(z.union([template, z.number(), z.boolean()]).transform(String))
  .min(2)
  .max(100)
  .refine((given) => new Set(given.map(choiceForm)).size === given.length, "two choices differ only in case or marks");

const condition = z
  .strictObject({
    turns: turns.optional().describe("The user's turns, in order."),
    wordings: z.record(z.string(), turns).optional().describe("Several wordings of the turns, by name."),
    system: z.string().optional().describe("In place of the experiment's system prompt."),
    max_tokens: maxTokens.optional(),
    temperature: temperature.optional(),
  })
  .refine(({turns, wordings}) => !(turns && wordings), "give `turns` or `wordings`, not both");

const answer = z
  .strictObject({
    choices: choices
      .optional()
      .describe("Labels or words. An item's column of the same name holds that option's text."),
    probabilities: z.boolean().default(false).describe("Reads each choice's probability, and takes the likeliest."),
    number: z
      .union([z.literal(true), z.tuple([z.number(), z.number()])], "write `true`, or a range such as [1, 7]")
      .optional(),
    pattern: z.string().refine(isPattern, "this is no valid regular expression").optional(),
    field: z.string().optional().describe("A field of the reply's JSON. Dots lead into nested objects."),
  })
  .refine((one) => one.choices || one.number || one.pattern || one.field, "give choices, number, pattern or field")
  .refine((one) => !(one.choices && one.number) && !(one.pattern && one.field), "these two keys exclude each other")
  .refine(
    (one) => !one.probabilities || (one.choices && !one.pattern && !one.field),
    "probabilities need choices alone",
  );

export const options = z.strictObject({
  system: z.string().default("").describe("The system prompt of every condition."),
  opening: turns.default([]).describe("The turns that every condition starts with."),
  conditions: z
    .record(z.string(), z.preprocess(inFull, condition))
    .refine((all) => Object.keys(all).length > 0, "name at least one condition"),
  samples: z.int().min(1).max(1000).default(1),
  temperature: temperature.default(0),
  max_tokens: maxTokens.optional().describe("The longest reply; by default 512, or 16 with probabilities."),
  read_cut_off: z.boolean().default(false).describe("Reads a reply that reached its limit, if it holds an answer."),
  answer: answer.optional(),
  without_logprobs: z.array(z.string()).default([]).describe("Models whose choice is read from their text."),
  shuffle: z.int().optional().describe("A seed that puts each item's options in a new order."),
  judges: z
    .record(
      z.string().regex(/^[A-Za-z]\w*$/, "use letters, digits and _"),
      z.strictObject({model: z.string(), prompt: template, choices}),
    )
    .default({}),
});

export type Options = z.output<typeof options>;

/** A condition may be just its turns. To YAML, a bare `{{question}}` is a map, whose key is spelled with braces. */
function inFull(given: unknown): unknown {
  const isMap = typeof given === "object" && given !== null && !Array.isArray(given);
  return isMap && !Object.keys(given)[0]?.startsWith("{") ? given : {turns: given ?? []};
}

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

export function collectError(path: readonly PropertyKey[], problem: string): EntryError {
  return new EntryError(["collect", ...path], problem);
}

/** The runner checks the keys that are not the experiment's own. */
export function parseOptions(collect: Record<string, unknown>): Options {
  const {data, error} = z.object(options.shape).safeParse(collect);
  if (data) return data;
  const [{path, message}] = error.issues;
  const isAbsent = path.length === 1 && collect[String(path[0])] === undefined;
  throw collectError(path, isAbsent ? 'name each condition and its prompt, such as {plain: "{{question}}"}' : message);
}
