import * as z from "zod";
import {sqlName} from "../tables/sql.js";
import {resamplingSettings} from "./settings.js";
import type {Settings, Study} from "./study.js";

type Optional = "settings" | "asPublished" | "controls" | "filters" | "prepare" | "inputs" | "terms" | "headline";

export type StudyDefinition<Own extends Settings> = Omit<Study<Own>, Optional> & Partial<Pick<Study<Own>, Optional>>;

const RESAMPLES = 2000;

/** Names become parts of addresses, files' names and SQL. */
const name = z.string().regex(/^[a-z][a-z0-9_]*$/, "start with a letter, and use lower-case letters, digits and _");
const action = z.custom((value) => typeof value === "function", "expected a function");
const texts = (...keys: string[]): Record<string, z.ZodString> =>
  Object.fromEntries(keys.map((key) => [key, z.string()]));
const someOf = (key: z.ZodString, value: z.ZodType): z.ZodType =>
  z.record(key, value).refine((record) => Object.keys(record).length > 0, "give at least one");
const zodObject = z.instanceof(z.ZodObject, {error: "expected z.object({…})"});

/** A project's code is run without a check of its types, so the parts that Recount relies on are checked here. */
const definitionSchema = z.object({
  id: z.string().regex(/^[a-z][a-z0-9_-]*$/, "start with a letter, and use lower-case letters, digits, - and _"),
  ...texts("title", "question"),
  tables: someOf(name, z.object({row: zodObject, key: z.array(z.string()).min(1)})),
  settings: zodObject.optional(),
  filters: z.array(z.object(texts("column", "label"))).optional(),
  plan: action,
  evidence: action,
  measures: someOf(
    z.string(),
    z.object({
      ...texts("label", "formula", "counts"),
      unit: z.enum(["number", "fraction", "percent", "points"]),
      digits: z.int(),
    }),
  ),
  figures: someOf(
    z.string(),
    z.object({
      ...texts("title", "caption", "method", "caveat", "whenAbsent"),
      stages: z.array(z.string()),
      shows: z.object({}),
      chart: z.object(texts("kind")),
      finding: action,
    }),
  ),
});

/**
 * Checks a study, and completes it. By default it has the two settings of the bootstrap, a control for each setting, no
 * filter and no second preset; each table is an input of `plan`, and its first figure is its headline.
 */
export function defineStudy<Own extends Settings = Settings & {resample_seed: number}>(
  definition: StudyDefinition<Own>,
): Study<Own> {
  const [issue] = definitionSchema.safeParse(definition).error?.issues ?? [];
  if (issue) throw new TypeError(`${issue.path.join(".")}: ${("issues" in issue ? issue.issues[0] : issue).message}`);
  const {tables, figures, settings = z.object(resamplingSettings(RESAMPLES))} = definition;
  const study: Study<Own> = {
    settings: settings as Study<Own>["settings"],
    asPublished: {},
    controls: Object.keys(settings.shape).map((setting) => ({setting})),
    filters: [],
    prepare: (checked) => ({tables: checked, excluded: []}),
    inputs: () => Object.fromEntries(Object.keys(tables).map((table) => [table, `FROM ${sqlName(table)}`])),
    terms: () => ({}),
    headline: Object.keys(figures)[0],
    ...definition,
  };
  requireKnownNames(study);
  return study;
}

function requireKnownNames({tables, settings, filters, controls, figures, headline}: Study): void {
  const require = (place: string, names: readonly string[], known: readonly string[]): void => {
    const unknown = names.find((one) => !known.includes(one));
    if (unknown !== undefined) throw new TypeError(`${place}: "${unknown}" is none of ${known.join(", ")}`);
  };
  const columns = Object.values(tables).flatMap(({row}) => Object.keys(row.shape));
  for (const [table, {key, row}] of Object.entries(tables)) require(`tables.${table}.key`, key, Object.keys(row.shape));
  require("filters", filters.map(({column}) => column), columns);
  require("controls", controls.map(({setting}) => setting), Object.keys(settings.shape));
  require("headline", [headline], Object.keys(figures));
  if (!("resamples" in settings.shape)) throw new TypeError("settings: include ...resamplingSettings(2000)");
}
