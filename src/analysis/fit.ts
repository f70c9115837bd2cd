import {closest, distance} from "fastest-levenshtein";
import {distinctCells} from "../tables/cells.js";
import {findHeader} from "../tables/check-table.js";
import {compareText} from "../tables/frame.js";
import {listed, quoted} from "../tables/input-error.js";
import {isBlankNumber, parseNumber} from "../tables/numbers.js";
import type {Cell, RawTable} from "../tables/raw-table.js";
import {holdsNumbers} from "../tables/reshape.js";
import {arePercentages} from "../tables/score-words.js";
import {sqlName, sqlValue} from "../tables/sql.js";
import {contrastsOf, type Design, declaredLevels, designError, groupingColumns, type Outcome} from "./design.js";

type Columns = NonNullable<Design["found"]>["columns"];

const SQL_WORDS = /^(and|or|not|in|is|as|null|true|false|case|when|then|else|end|i?like|int|text|date|from|to)$/i;
const SQL_TOKEN =
  /'(?:[^']|'')*'|--.*|"((?:[^"]|"")+)"|(?<![\w:])([\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+)*)(?![\p{L}\p{N}_]|\s*\()/gu;

/** Finds the columns that a design uses, and their types. Its outcomes come back as SQL with those names quoted. */
export function fitColumns(design: Design, raw: RawTable): Design {
  const headers = [...raw.columns.keys()];
  const columns: Columns = {};
  const valuesOf = (name: string): readonly Cell[] =>
    distinctCells(raw.columns.get(findHeader(raw, name) as string) ?? []).values;
  const lacking = (path: PropertyKey[], name: string): Error =>
    designError(
      path,
      `${raw.source} has no column ${quoted(name)}. Did you mean ${quoted(closest(name, headers))}? Its columns are ${listed(headers, 30)}`,
    );
  const use = (path: PropertyKey[], name: string, kind?: Columns[string]): string => {
    if (findHeader(raw, name) === undefined) throw lacking(path, name);
    const known = Object.keys(columns).find((other) => other.toLowerCase() === name.toLowerCase()) ?? name;
    columns[known] ??= kind ?? (holdsTruth(valuesOf(name)) || holdsNumbers(valuesOf(name)) ? "number" : "text");
    return known;
  };
  const toSql = (path: PropertyKey[], given: string): string => {
    const lone = /^"([^"]+)"$/.exec(given)?.[1] ?? given;
    if (findHeader(raw, lone) !== undefined) return sqlName(use(path, lone, "number"));
    const named: string[] = [];
    const sql = given.replace(SQL_TOKEN, (token, inQuotes?: string, bare?: string) => {
      const name = inQuotes?.replaceAll('""', '"') ?? bare;
      if (name === undefined || (bare && SQL_WORDS.test(bare))) return token;
      const isMeantAsColumn =
        !bare || bare === given || headers.some((header) => distance(header, name) <= Math.min(2, name.length / 2));
      if (!isMeantAsColumn && findHeader(raw, name) === undefined) return token;
      named.push(use(path, name));
      return sqlName(named[named.length - 1]);
    });
    // Where one answer of "twelve" makes a column text, the numbers that it is compared with must be text too.
    const isEquality = /^\s*"[^"]+"\s*(=|==|!=|<>)\s*"[^"]+"\s*$/.test(sql);
    if (isEquality && named.some((name) => columns[name] !== "number")) {
      for (const name of named) if (columns[name] === "number") columns[name] = "text";
    }
    return sql;
  };
  for (const role of ["item", "cluster", "factors", "breakdowns"] as const) {
    for (const name of design[role] ?? []) use([role], name, "label");
  }
  const outcomes = Object.entries(design.outcomes).map(([name, outcome]): [string, Outcome] => {
    const among = outcome.among && toSql(["outcomes", name, "among"], outcome.among);
    const codes = Array.isArray(outcome.missing) ? outcome.missing : [];
    const value = codes.reduce((sql, code) => `nullif((${sql}\n), ${code})`, toSql(["outcomes", name], outcome.value));
    const isShare = findHeader(raw, outcome.value) !== undefined && arePercentages(valuesOf(outcome.value));
    const scorer = !among && value.includes(sqlName("score")) ? onlyScorer(raw, name) : undefined;
    const label = outcome.label ?? (name === "score" && outcome.value === "score" ? scorer : undefined);
    return [name, {...(isShare && {unit: "share"}), ...outcome, ...(label && {label}), value, among}];
  });
  const untouched = new Set(Object.keys(columns));
  for (const [name, outcome] of outcomes) outcome.truth &&= toSql(["outcomes", name, "truth"], outcome.truth);
  // People's words are read as labels, so that NA means no label and a stray space changes nothing.
  for (const name of Object.keys(columns).filter((one) => !untouched.has(one))) {
    if (columns[name] === "text" || valuesOf(name).every((cell) => isBlankNumber(String(cell))))
      columns[name] = "label";
  }
  for (const [name, outcome] of outcomes) {
    const show = outcome.labelling?.show?.map((column) => use(["outcomes", name, "labelling", "show"], column, "text"));
    outcome.labelling &&= {...outcome.labelling, show};
  }
  for (const name of design.show) use(["show"], name, "text");
  if (findHeader(raw, "exchanges") !== undefined) use([], "exchanges", "text");
  return {...design, outcomes: Object.fromEntries(outcomes), found: {columns, levels: {}}};
}

/** The metric that logs' `score` holds. It may be one in one task and another in the next. */
function onlyScorer({columns}: RawTable, outcome: string): string | undefined {
  if (!columns.has("log")) return undefined;
  const scorers = [...new Set(columns.get("scorer"))].filter((name) => name !== null);
  if (scorers.length < 2) return scorers[0]?.toString();
  throw designError(
    ["outcomes", outcome],
    `the logs' score is ${listed(scorers.map(quoted))} in different tasks, and these cannot be averaged. ` +
      `Give each an outcome of its own, as {value: score, among: "scorer = ${sqlValue(String(scorers[0]))}"}`,
  );
}

function holdsTruth(cells: readonly Cell[]): boolean {
  return (
    cells.every((cell) => cell === null || cell === "" || /^(true|false)$/i.test(String(cell))) && cells.some(Boolean)
  );
}

/** Orders each factor's and breakdown's levels: the author's first, then numbers by size, or text by name after its baseline. */
export function fitLevels(design: Design, present: (column: string) => readonly string[]): Design {
  const levels = groupingColumns(design).map((column) => {
    const found = present(column);
    const declared = declaredLevels(design, column).map(([level]) => level);
    const requireFound = (path: PropertyKey[], level?: string): void => {
      if (level === undefined || found.includes(level) || found.length === 0) return;
      throw designError(
        path,
        `no row has the ${column} ${quoted(level)}. Did you mean ${quoted(closest(level, found))}? The levels are ${listed([...found], 30)}`,
      );
    };
    for (const level of declared) requireFound(["levels", column], level);
    contrastsOf(design).forEach(({factor, against}, index) => {
      if (factor === column) requireFound(["contrasts", index, "against"], against);
    });
    const areNumbers = found.every((level) => !Number.isNaN(parseNumber(level)));
    const others = found.toSorted(areNumbers ? (a, b) => parseNumber(a) - parseNumber(b) : compareText);
    const baseline = contrastsOf(design).flatMap(({factor, against}) =>
      factor === column && !areNumbers ? (against ?? []) : [],
    );
    return [column, [...new Set([...declared, ...baseline, ...others])].filter((level) => found.includes(level))];
  });
  return {...design, found: {columns: {}, ...design.found, levels: Object.fromEntries(levels)}};
}
