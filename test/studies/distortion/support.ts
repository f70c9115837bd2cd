import {readFileSync} from "node:fs";
import {strFromU8, unzipSync} from "fflate";
import {expect} from "vitest";
import {Comparison} from "../../../src/studies/distortion/analysis/comparison.js";
import {Corpus, INPUTS} from "../../../src/studies/distortion/analysis/corpus.js";
import {study} from "../../../src/studies/distortion/study.js";
import {select} from "../../../src/study/estimate.js";
import {withFilters} from "../../../src/study/view.js";
import {workspace} from "../../support/in-process.js";

/** The synthetic fixture in the authors' layout, as text by path, and the values that it must give. */
const {"expected.json": answers, ...files} = unzipSync(
  readFileSync(new URL("../../fixtures/distortion.zip", import.meta.url)),
);
export const golden = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, strFromU8(bytes)]));
export function expected(table) {
  const {columns, rows} = JSON.parse(strFromU8(answers))[table];
  return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
}

export const QUICK = {resamples: 0, flips: 0};

/** Imports and analyses files, given as text by path, as if they were found in a folder. */
export async function analysed(texts, {incidental = true, view = {}, ...own} = {}) {
  const files = Object.entries(texts).map(([name, text]) => ({name, bytes: Buffer.from(text), incidental}));
  const spec = {name: "test", study: "distortion", tables: {}, preset: "recommended", settings: QUICK, ...own};
  const imported = await workspace.import(spec, {files});
  const {analysis} = await workspace.analyse(imported, view);
  const engine = await workspace.engineFor(imported);
  const query = (sql) => engine.database.query(withFilters(study, "test", view, sql));
  const corpus = new Corpus(Object.fromEntries(Object.entries(INPUTS).map(([name, sql]) => [name, query(sql)])));
  return {
    ...analysis,
    corpus,
    query,
    comparison: (settings = {}) => new Comparison(corpus, {...analysis.settings, ...settings}),
    one(measure, by) {
      const found = select(analysis.estimates, {measure, ...by});
      expect(found, JSON.stringify(by)).toHaveLength(1);
      return found[0];
    },
    leftOut: Object.fromEntries(analysis.excluded.map(({table, reason, count}) => [`${table} ${reason}`, count])),
  };
}

/** Compares to 1e-9, with null and NaN both standing for undefined. */
export function expectValues(actual, wanted, label) {
  for (const [key, value] of Object.entries(actual)) {
    const message = `${label} ${key}`;
    if (typeof wanted[key] === "number")
      expect(Math.abs((value ?? Number.NaN) - wanted[key]), message).toBeLessThan(1e-9);
    else expect(Number.isNaN(value) ? null : value, message).toEqual(wanted[key]);
  }
}
