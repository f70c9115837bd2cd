import * as z from "zod";
import {EntryError, quoted} from "../tables/input-error.js";
import {reducerSchema} from "./reducers.js";

/** Keys of estimates and columns of evidence, which no factor may take as its name. */
const RESERVED = [
  "measure",
  "outcome",
  "contrast",
  "against",
  "across",
  "across_against",
  "missing",
  "value",
  "change",
];
const MOST_FACTORS = 5;

const text = z.union([z.string().min(1), z.number(), z.boolean()]).transform(String);
const columns = z.union([text, z.array(text)]).transform((given) => [given].flat());

export const missingCodes = z.union([z.array(z.number()), z.number().transform((code) => [code]), z.literal("none")]);

const outcomeSchema = z.strictObject({
  value: text.describe("A column, or SQL over one row. Null means that the outcome is missing."),
  among: text.optional().describe("SQL that is true of the rows on which the outcome is measured."),
  truth: text
    .optional()
    .describe("For a judge's outcome: what people said, as a column or SQL. It is null on rows without a label."),
  labelling: z
    .strictObject({
      question: z.string().optional().describe("What a labeller is asked about each reply."),
      show: columns.optional().describe("The published columns that a labeller reads, in order."),
    })
    .optional()
    .describe("How replies are put to people who label them in the workbench."),
  missing: missingCodes
    .optional()
    .describe("Codes that mean no value, such as [-1], or `none` if every value is real."),
  label: z.string().optional().describe("Its name on the page."),
  unit: z.string().optional().describe("Its unit, such as tokens. `share` shows values from 0 to 1 as percentages."),
  better: z.enum(["higher", "lower"]).default("higher").describe("Which direction ranks first."),
  range: z.tuple([z.number(), z.number()]).optional().describe("The lowest and the highest value that it can take."),
  repeats: reducerSchema.optional().describe("How an item's repeats become one value, in place of the setting."),
});

const contrastSchema = z.strictObject({
  factor: text.describe("A factor, or a breakdown."),
  against: text.optional().describe("The level that the others are compared with. Without it, every pair is compared."),
});

const levelsSchema = z.union([z.array(z.union([text, z.record(z.string(), text)])), z.record(z.string(), text)]);

export const designSchema = z.strictObject({
  question: z.string().optional().describe("What the experiment asks, in one line."),
  item: columns.describe("The columns that say what was sampled, and that pair two rows."),
  cluster: columns.optional().describe("The columns that group items which are not independent."),
  factors: columns.describe("The columns at each of whose levels an item is tried, such as model and condition."),
  breakdowns: columns.default([]).describe("Columns that describe an item. Each of their levels is reported too."),
  outcomes: z
    .record(
      z.string().regex(/^[A-Za-z][\w-]*$/, "use letters, digits, - and _"),
      z.union([text.transform((value) => outcomeSchema.parse({value})), outcomeSchema]),
    )
    .describe("What is measured on each row, by name."),
  contrasts: z.array(contrastSchema).optional().describe("The comparisons; by default, every pair of each factor."),
  levels: z
    .record(z.string(), levelsSchema)
    .default({})
    .describe("For a factor or a breakdown, its levels in order. Write `level: Label` to rename one."),
  show: columns.default([]).describe("Further columns to publish, such as the prompt and the reply."),
  found: z
    .object({
      columns: z.record(z.string(), z.enum(["label", "text", "number"])),
      levels: z.record(z.string(), z.array(z.string())),
      /** The published columns that come from the source `labels`. */
      joined: z.array(z.string()).optional(),
      /** By outcome and then by labeller, the SQL of that person's label. */
      labellers: z.record(z.string(), z.record(z.string(), z.string())).optional(),
    })
    .optional()
    .describe("Recount fills this in from the data: the published columns, and each factor's levels in order."),
});

/** A models-by-conditions experiment, as its author declares it. */
export type Design = z.output<typeof designSchema>;
export type Outcome = z.output<typeof outcomeSchema>;
export type Contrast = z.output<typeof contrastSchema>;

/** A mistake at one place in `design:`. */
export function designError(path: readonly PropertyKey[], problem: string): EntryError {
  return new EntryError(["design", ...path], problem);
}

export function parseDesign(given: unknown): Design {
  const {data: design, error} = designSchema.safeParse(given, {
    error: ({input}) => (input === undefined ? "the design needs this key" : undefined),
  });
  if (error) throw designError(error.issues[0].path, error.issues[0].message);
  const {item, factors, breakdowns, outcomes, contrasts = [], levels} = design;
  const grouping = groupingColumns(design);
  if (item.length === 0) throw designError(["item"], "name at least one column");
  if (factors.length === 0 || factors.length > MOST_FACTORS)
    throw designError(["factors"], `name 1 to ${MOST_FACTORS} columns`);
  if (Object.keys(outcomes).length === 0) throw designError(["outcomes"], "name at least one outcome");
  for (const name of grouping) {
    const role = factors.includes(name) ? "factors" : "breakdowns";
    if (RESERVED.includes(name))
      throw designError([role], `Recount uses the name ${quoted(name)} itself. Rename that column`);
    if (factors.includes(name) && [...item, ...(design.cluster ?? []), ...breakdowns].includes(name)) {
      throw designError([role], `${quoted(name)} cannot both describe an item and be a factor. Keep it in one role`);
    }
  }
  const unknown = (name: string): string =>
    `${quoted(name)} is no factor or breakdown. The design names ${grouping.map(quoted).join(", ")} as those. ` +
    "Use one of them here, or correct the list under `factors:` or `breakdowns:`";
  contrasts.forEach(({factor}, index) => {
    if (!grouping.includes(factor)) throw designError(["contrasts", index, "factor"], unknown(factor));
    if (contrasts.findIndex((other) => other.factor === factor) === index) return;
    throw designError(
      ["contrasts", index],
      `${factor} has two contrasts. Give it one with no \`against\`, for every pair`,
    );
  });
  for (const name of Object.keys(levels))
    if (!grouping.includes(name)) throw designError(["levels", name], unknown(name));
  return design;
}

export const groupingColumns = ({factors, breakdowns}: Design): string[] => [...factors, ...breakdowns];

export function contrastsOf({contrasts, factors}: Design): Contrast[] {
  return contrasts ?? factors.map((factor) => ({factor}));
}

/** The levels that the author lists for a column, in order, each with its label. */
export function declaredLevels({levels}: Design, column: string): [level: string, label: string][] {
  return [levels[column] ?? []].flat().flatMap((one) => (typeof one === "string" ? [[one, one]] : Object.entries(one)));
}

/** Each compared level with the level that it is compared against. */
export function pairsOf({against}: Contrast, levels: readonly string[]): [level: string, against: string][] {
  if (against === undefined)
    return levels.flatMap((earlier, at) => levels.slice(at + 1).map((later): [string, string] => [later, earlier]));
  return levels.includes(against) ? levels.flatMap((level) => (level === against ? [] : [[level, against]])) : [];
}

export function outcomeLabel({outcomes}: Design, name: string): string {
  const {label = name[0].toUpperCase() + name.slice(1).replaceAll("_", " "), unit} = outcomes[name];
  return unit && unit !== "share" ? `${label} (${unit})` : label;
}
