import {countBy, sum} from "../stats/vectors.js";
import {plural} from "../study/format.js";
import type {Mapping} from "../study/gather-rows.js";
import {findHeader} from "../tables/check-table.js";
import {InputError} from "../tables/input-error.js";
import {FILE_NAME, rearrange} from "../tables/rearrange.js";
import {sqlName} from "../tables/sql.js";
import {Columns} from "./columns.js";
import type {Outcome} from "./design.js";
import {headersWith, type Roles} from "./roles.js";
import {outcomeName, outcomesByScale} from "./scales.js";

/** Levels that others are compared against, where a factor has one. */
const BASELINES = /^(baseline|base|control|neutral|none|default|original|vanilla)$/i;

/** What some roles make of a table. */
export interface Draft {
  /** As recount.yaml writes it. */
  design: Record<string, unknown>;
  /** How the files become the table that the design speaks of. */
  mapping: Mapping;
  /** The roles of that table's columns. */
  roles: Roles;
  /** Whether rows share an item, all factors and the number of their repeat. */
  hasUnnumberedRepeats: boolean;
  /** Such as "6 models × 3 conditions × 1,000 items × 3 repeats; 2% missing". */
  shape: string;
}

/** `missing` has the codes that mean no score. */
export function draftOf(given: Columns, chosen: Roles, missing?: Outcome["missing"]): Draft {
  const {columns, roles, mapping} = lengthened(given, chosen);
  const having = headersWith.bind(null, roles);
  const [ids, factors, breakdowns, [cluster]] = [
    having("item"),
    having("factor"),
    having("breakdown"),
    having("cluster"),
  ];
  if (ids.length === 0)
    throw new InputError("No column is the item. Choose the one that says which question a row answers.");
  if (factors.length === 0)
    throw new InputError("No column is a factor. Choose the one that says what is compared, such as the model.");
  const item = [...ids];
  for (const header of breakdowns) if (!columns.follows(header, item)) item.unshift(header);
  const file = findHeader(columns.table, "model") === undefined ? "model" : "file";
  const nameOf = (header: string): string => (header === FILE_NAME ? file : header);
  const names = (headers: string[]): string | string[] =>
    headers.length === 1 ? nameOf(headers[0]) : headers.map(nameOf);
  const contrasts = factors.map((header) => {
    const against = columns.labels(header).levels.find((level) => BASELINES.test(level));
    return {factor: nameOf(header), ...(against && {against})};
  });
  const show = [...having("input"), ...(having("answer").length > 0 ? [] : having("target")), ...having("reply")];
  const design = {
    item: names(item),
    ...(cluster !== undefined && {cluster: names([...item.filter((header) => !ids.includes(header)), cluster])}),
    factors: names(factors),
    ...(breakdowns.length > 0 && {breakdowns: names(breakdowns)}),
    outcomes: outcomesOf(columns, roles, missing),
    ...(contrasts.some(({against}) => against) && {contrasts}),
    ...(show.length > 0 && {show: names(show)}),
  };
  const key = [...item, ...factors, ...having("metric")];
  return {
    design,
    mapping: {...mapping, ...((roles.get(FILE_NAME) ?? "unused") !== "unused" && {columns: {[file]: FILE_NAME}})},
    roles,
    hasUnnumberedRepeats: columns.count(...key, ...having("repeat")) < columns.table.rowCount,
    shape: shapeOf(columns, roles, item, nameOf),
  };
}

/** A column for each model becomes a factor and an outcome. */
function lengthened(columns: Columns, roles: Roles): {columns: Columns; roles: Roles; mapping: Mapping} {
  const levels = headersWith(roles, "level");
  if (levels.length === 0) return {columns, roles, mapping: {}};
  const unused = (name: string): string => (findHeader(columns.table, name) === undefined ? name : `${name}_column`);
  const wide = {columns: levels, factor: unused("model"), outcome: unused("score")};
  const others = [...roles].filter(([, role]) => role !== "level");
  return {
    columns: new Columns(rearrange(columns.table, {wide}).table),
    roles: new Map([[wide.factor, "factor"], [wide.outcome, "outcome"], ...others]),
    mapping: {wide},
  };
}

function outcomesOf(columns: Columns, roles: Roles, missing?: Outcome["missing"]): Record<string, unknown> {
  const [[answer], [target], [metric], [task]] = (["answer", "target", "metric", "breakdown"] as const).map((role) =>
    headersWith(roles, role),
  );
  const labelled = (header?: string): ({header: string} & ReturnType<Columns["labels"]>) | undefined =>
    header === undefined ? undefined : {header, ...columns.labels(header)};
  const plain = (header: string): string => (/^[a-z_]\w*$/i.test(header) ? header : sqlName(header));
  const outcomes: Record<string, unknown> = answer && target ? {correct: `${plain(answer)} = ${plain(target)}`} : {};
  for (const header of headersWith(roles, "outcome")) {
    const values = columns
      .scores(header)
      .map((score) => (Array.isArray(missing) && missing.includes(score) ? Number.NaN : score));
    const parts = Object.values(outcomesByScale({header, values}, labelled(metric), labelled(task)));
    for (const {label = header, among} of parts.length > 0 ? parts : [{label: header, among: undefined}]) {
      const name = outcomeName(label, outcomes);
      const more = {...(among && {among}), ...(label !== name && {label}), ...(missing && {missing})};
      outcomes[name] = Object.keys(more).length > 0 ? {value: header, ...more} : header;
    }
  }
  if (Object.keys(outcomes).length > 0) return outcomes;
  throw new InputError(
    "No column is an outcome. Choose the one with the scores, or the given answer and the right answer.",
  );
}

function shapeOf(columns: Columns, roles: Roles, item: string[], nameOf: (header: string) => string): string {
  const factors = headersWith(roles, "factor");
  const levels = factors.map((header) => {
    const name = nameOf(header).replace(/^(args|settings|metadata)\./, "");
    const isNoun = /^[a-z]*[^sy_\W\d]$/i.test(name);
    return isNoun
      ? plural(columns.count(header), name.toLowerCase())
      : `${plural(columns.count(header), "level")} of ${name}`;
  });
  const units = [...item, ...headersWith(roles, "metric")];
  const tried = columns.classes([...units, ...factors]);
  const sizes = countBy(tried.codes, tried.count).sort();
  const [usual, most] = [sizes[tried.count >> 1], sizes[tried.count - 1]];
  const repeats = most === 1 ? [] : [`${sizes[0] === most ? "" : "up to "}${plural(most, "repeat")}`];
  const absent =
    usual * (factors.reduce((all, header) => all * columns.count(header), columns.count(...units)) - tried.count);
  const [outcome] = headersWith(roles, "outcome", "answer");
  const blank =
    roles.get(outcome) === "outcome"
      ? columns.scores(outcome).filter(Number.isNaN).length
      : columns.labels(outcome).codes.filter((code) => code < 0).length;
  const share = (100 * (absent + blank)) / (absent + sum(sizes));
  const lacking = share === 0 ? "none" : share < 1 ? "under 1%" : `${Math.round(share)}%`;
  return `${[...levels, plural(columns.count(...item), "item"), ...repeats].join(" × ")}; ${lacking} missing`;
}
