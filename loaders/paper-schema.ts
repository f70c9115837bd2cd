import * as z from "zod";
import type {Author} from "../src/publish/manifest.js";

const name = z.string().trim().min(1);

const author = z.union(
  [
    name,
    z.strictObject({
      name,
      affiliation: z.union([name, z.array(name)]).optional(),
      url: z.url({protocol: /^(https?|mailto)$/}).optional(),
    }),
  ],
  "give a name, or {name, affiliation, url} with a url that starts with https: or mailto:",
);

const word = z.union([name, z.number(), z.boolean()]).transform(String);
const words = z.union([word, z.array(word)]).transform((given) => [given].flat());

const printedTable = z.strictObject({
  name: z
    .string()
    .regex(/^[\w-]+$/, "use letters, digits, - and _")
    .describe("Names its files, and its label tab:NAME."),
  study: name.optional().describe("A study's name in this project; needed where there are several."),
  measure: name.default("mean"),
  by: z.record(z.string(), words).default({}).describe("The levels to keep, for any key."),
  rows: words.describe("The keys that label the rows, outermost first."),
  columns: words.default([]).describe("The keys that label the columns, outermost first."),
  caption: z.string().optional(),
  beside: words.default([]).describe("Other measures of the same cell, such as difference, to print in parentheses."),
  average: z.boolean().optional().describe("Adds an Average row and column."),
  best: z.enum(["highest", "lowest"]).optional().describe("Which value of each column is in bold."),
  intervals: z.boolean().optional(),
  stars: z.boolean().optional(),
  against: word.optional().describe("The level that stars compare the means with; by default, the study's baseline."),
  digits: z.int().min(0).max(10).optional(),
});

const paper = z.strictObject({
  file: name
    .optional()
    .describe("The manuscript's main file, in LaTeX or Markdown. Its text is published on the Paper page."),
  names: z
    .record(z.string(), words)
    .default({})
    .describe("The paper's words, each with the level, outcome or measure that it means."),
  ignore: words
    .default([])
    .describe("Tables' labels, and words of sentences or captions, whose numbers are not checked."),
  tables: z.array(printedTable).default([]).describe("Tables for `recount export` to lay out."),
});

/** The project file's keys that describe the paper. */
export const paperFields = {
  authors: z.array(author).default([]),
  abstract: z.string().optional(),
  paper: z
    .preprocess((given) => (typeof given === "string" ? {file: given} : given), paper)
    .prefault({})
    .meta({type: ["string", "object"]}),
  citation: z.string().optional().describe("Shown as it is written, such as a BibTeX entry."),
  anonymous: z
    .strictObject({
      forbid: z.array(name).default([]).describe("Further names that an anonymous bundle must not hold."),
      allow: z.array(name).default([]).describe("Words that look like a name here but are not, such as Long."),
    })
    .prefault({}),
};

export function toAuthors(given: z.infer<typeof author>[]): Author[] {
  return given.map((one) =>
    typeof one === "string"
      ? {name: one, affiliations: []}
      : {name: one.name, url: one.url, affiliations: [one.affiliation ?? []].flat()},
  );
}
