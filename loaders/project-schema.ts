import * as z from "zod";
import {designSchema} from "../src/analysis/design.js";
import {DATA_KINDS} from "../src/engine/entry.js";
import {STUDY_IDS} from "../src/studies/registry.js";
import {PRESETS} from "../src/study/settings.js";
import {claimSchema, filtersSchema} from "./claim-schema.js";
import {budgetSchema, collectSchema, type ModelSettings, modelSchema} from "./models/settings.js";
import {paperFields} from "./paper-schema.js";

const PROJECT_VERSION = 1;

export const OWN_STUDY = /\.m?[jt]s$/;
const WHICH_STUDY = `use ${STUDY_IDS.join(", ")}, or the path of your own study, such as ./my-study/study.ts`;
export const RESERVED_NAMES = ["main", "temp", "memory", "system", "index", "information_schema", "pg_catalog"];

const sha256 = z.string().regex(/^[0-9a-f]{64}$/i, "a SHA-256 has 64 hexadecimal digits");

const location = z.union(
  [
    z.string().min(1).describe("A file, a folder or a glob, relative to the project."),
    z.strictObject({
      path: z.string().min(1),
      sha256: sha256.optional(),
      part: z.string().optional().describe("The one sheet of a workbook, or member of a ZIP archive, to read."),
    }),
    z.strictObject({url: z.url({protocol: /^https?$/}), sha256}),
  ],
  "give a path or a glob, or a `url` with its 64-digit `sha256`",
);

const mapping = z
  .strictObject({
    source: z
      .string()
      .optional()
      .describe("The source that holds the rows; by default, the one named after the table."),
    columns: z
      .record(z.string(), z.string().nullable())
      .optional()
      .describe("The table's column names, each with its header. A * makes a wide file long; null ignores a column."),
    values: z
      .record(z.string(), z.union([z.string(), z.number()]))
      .optional()
      .describe("Columns that have one value in every row."),
    wide: z
      .strictObject({columns: z.array(z.coerce.string()).min(1), factor: z.string(), outcome: z.string()})
      .optional()
      .describe(
        "Columns that each hold one level's values, such as a model's scores, and the two columns that they become.",
      ),
    sql: z.string().optional().describe("A DuckDB query over the sources that gives the table's columns."),
  })
  .refine(({source, sql}) => source === undefined || sql === undefined, "give `source` or `sql`, not both");

const entry = z.strictObject({
  study: z.union(
    [z.enum(STUDY_IDS), z.string().regex(OWN_STUDY, WHICH_STUDY).describe("The path of a study in this project.")],
    WHICH_STUDY,
  ),
  name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9_-]*$/, "use lower-case letters, digits, - and _")
    .refine((name) => !RESERVED_NAMES.includes(name), "this name is reserved")
    .optional()
    .describe("Names the page's address and the SQL schema; by default, the study's name."),
  title: z.string().optional(),
  data: z
    .strictObject({kind: z.enum(DATA_KINDS), about: z.string().optional()})
    .optional()
    .describe("Where the data came from, shown beside every figure."),
  sources: z
    .record(
      z.string(),
      z.union(
        [location, z.array(location)],
        "give a path or a glob, a `url` with its 64-digit `sha256`, or a list of these",
      ),
    )
    .default({}),
  tables: z.record(z.string(), mapping).default({}).describe("How the study's tables are made from the sources."),
  filters: filtersSchema
    .optional()
    .describe("By column, the only values to keep or those to do without. Other rows are counted and not published."),
  design: designSchema
    .omit({found: true})
    .partial({item: true, factors: true, outcomes: true})
    .optional()
    .describe("For an experiment: its items, factors, outcomes and contrasts."),
  simulate: z
    .strictObject({seed: z.int().default(1), size: z.number().positive().max(100).default(1)})
    .optional()
    .describe("Fills the tables with seeded, simulated data. Size 1 is the paper's."),
  collect: collectSchema.optional().describe("Fills the tables from models' responses to the stimuli in the sources."),
  headline: z
    .string()
    .optional()
    .describe("Your own answer, for the top of the page. `{mean: model=a}` puts in a live number."),
  figures: z.array(z.string()).min(1).optional().describe("The figures that appear; by default, all."),
  preset: z.enum(PRESETS).default("recommended"),
  settings: z.record(z.string(), z.unknown()).default({}),
});

export const projectSchema = z.strictObject({
  version: z.literal(PROJECT_VERSION, `write \`version: ${PROJECT_VERSION}\`; a higher one needs a newer Recount`),
  title: z.string(),
  description: z.string().optional(),
  ...paperFields,
  models: z.record(z.string(), modelSchema).default({}).describe("The models that studies may collect from."),
  budget: budgetSchema.optional(),
  studies: z.array(entry).min(1),
  claims: z.array(claimSchema).default([]).describe("What the paper prints, for `recount check` and the Claims page."),
});

export type Location = z.infer<typeof location>;
export type ProjectFile = z.infer<typeof projectSchema>;
export type EntrySpec = z.infer<typeof entry> & {
  name: string;
  /** For a study in the project, whose id is then in `study`: the hash of its source files. */
  code?: string;
  /** That study's module, all of its source files, and the hash of what they compile to. No site holds these paths. */
  own?: {file: string; files: string[]; compiled: string};
  /** Gives an `EntryError` its line in the project file, and passes any other error on. */
  locate?(error: unknown): unknown;
  /** For an entry that collects: the response store's folder, and the project's models. */
  recording?: {store: string; models: Record<string, ModelSettings>};
};
