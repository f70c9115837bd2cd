import {group, range} from "d3";
import {openDatabase} from "../../loaders/node-engine.js";
import type {Random} from "../../src/stats/random.js";
import {indicesWhere} from "../../src/stats/vectors.js";
import {importTables} from "../../src/study/import.js";
import {resolveSettings} from "../../src/study/settings.js";
import type {Study} from "../../src/study/study.js";
import {cellsAt} from "../../src/tables/cells.js";
import {type Frame, type Labels, sortedLabels, takeRows, textAt} from "../../src/tables/frame.js";
import type {Cell, RawTable} from "../../src/tables/raw-table.js";
import type {Inputs} from "./design.js";

/** For each column, the values to keep. A blank stays. */
type Only = Record<string, readonly Cell[]>;

function narrowed(table: RawTable, only: Only): RawTable {
  const tests = Object.entries(only).map(([name, values]) => ({cells: table.columns.get(name), values}));
  const rows = indicesWhere(table.rowCount, (row) =>
    tests.every(({cells, values}) => [null, ...values].includes(cells?.at(row) ?? null)),
  );
  const columns = [...table.columns].map(([name, cells]) => [name, cellsAt(cells, rows)] as const);
  return {...table, rowCount: rows.length, columns: new Map(columns)};
}

/** Part of a study's own simulation, taken through its import and its SQL. */
export async function simulatedInputs(study: Study, size: number, only: Only, without: string[] = []): Promise<Inputs> {
  const all = Object.entries((await study.simulate?.({seed: 1, size}))?.tables ?? {});
  const tables = all
    .filter(([name]) => !without.includes(name))
    .map(([name, parts]) => [name, parts.map((part) => narrowed(part, only))]);
  const [database, settings] = [await openDatabase(), resolveSettings(study, "recommended")];
  const generated = {tables: Object.fromEntries(tables)};
  const published = await importTables(study, {sources: {}, generated}, settings, database);
  for (const {name, parquet} of published.tables) database.loadParquet(name, parquet);
  return Object.fromEntries(Object.entries(study.inputs(settings)).map(([name, sql]) => [name, database.query(sql)]));
}

/** Two ways of making every effect zero. */
export interface Nulling {
  /** A column whose values are dealt anew within each unit. */
  shuffled?: string;
  /** Inputs whose rows come from a second, independent draw. */
  detached?: readonly string[];
}

/** Units are drawn from it with replacement, so whatever holds of all its rows is exactly true of every sample's source. */
export class Population {
  private readonly rowsByUnit = new Map<string, Map<string, number[]>>();
  private readonly strata: string[][];

  /** With a `stratum` column, a unit is known by both, and each stratum keeps its share of a sample. */
  constructor(
    readonly inputs: Inputs,
    private readonly unit: string,
    stratum?: string,
  ) {
    for (const [name, {rowCount, columns}] of Object.entries(inputs)) {
      if (!columns[unit]) continue;
      const text = (column: string, row: number): string | null => textAt(columns[column] as Labels, row);
      const keyOf = (row: number): string => `${stratum ? text(stratum, row) : ""}\0${text(unit, row)}`;
      this.rowsByUnit.set(name, group(range(rowCount), keyOf));
    }
    const units = new Set([...this.rowsByUnit.values()].flatMap((rows) => [...rows.keys()]));
    this.strata = [...group([...units].sort(), (key) => key.split("\0")[0]).values()];
  }

  /** Each draw gets a name of its own, so the analysis takes two draws of one unit for two units. */
  sample(size: number, random: Random, {shuffled, detached = []}: Nulling = {}): Inputs {
    const total = this.strata.reduce((count, {length}) => count + length, 0);
    const draw = (): string[] =>
      this.strata.flatMap((units) => range(Math.round((size * units.length) / total)).map(() => random.pick(units)));
    const [drawn, others] = [draw(), draw()];
    const names = drawn.map((_, place) => String(place).padStart(6, "0"));
    const deals: number[][] = [];
    const sampled = [...this.rowsByUnit].map(([name, rowsOf]): [string, Frame] => {
      const [rows, places]: number[][] = [[], []];
      (detached.includes(name) ? others : drawn).forEach((unit, place) => {
        for (const row of rowsOf.get(unit) ?? []) places[rows.push(row) - 1] = place;
      });
      const frame = takeRows(this.inputs[name], Int32Array.from(rows));
      frame.columns[this.unit] = sortedLabels(names, Int32Array.from(places));
      if (shuffled && frame.columns[shuffled]) {
        const {levels, codes} = frame.columns[shuffled] as Labels;
        places.forEach((place, row) => {
          deals[place] ??= random.shuffle(range(levels.length));
          codes[row] = deals[place][codes[row]];
        });
      }
      return [name, frame];
    });
    return {...this.inputs, ...Object.fromEntries(sampled)};
  }
}
