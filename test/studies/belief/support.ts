import {readFileSync} from "node:fs";
import {gunzipSync} from "node:zlib";
import {openDatabase} from "../../../loaders/node-engine.js";
import {study} from "../../../src/studies/belief/study.js";
import {select} from "../../../src/study/estimate.js";
import {importTables} from "../../../src/study/import.js";
import {resolveSettings} from "../../../src/study/settings.js";
import {filterFrame} from "../../../src/study/view.js";
import {toRows} from "../../../src/tables/frame.js";

export const golden = (name) => JSON.parse(String(gunzipSync(readFileSync(`test/fixtures/belief/${name}.json.gz`))));

const database = await openDatabase();

/**
 * Imports files, given as text or as JSON values by name, and analyses them on this thread. `rows` reads the tables
 * until the next call.
 */
export async function load(files, {generated = undefined, settings: own = {}} = {}) {
  const encode = (content) => new TextEncoder().encode(typeof content === "string" ? content : JSON.stringify(content));
  const sources = {files: Object.entries(files).map(([name, content]) => ({name, bytes: encode(content)}))};
  const published = await importTables(
    study,
    {sources, generated},
    resolveSettings(study, "recommended", own),
    database,
  );
  for (const {name, parquet} of published.tables) database.loadParquet(name, parquet);
  const inputs = Object.entries(study.inputs(undefined)).map(([name, sql]) => [name, database.query(sql)] as const);
  return {
    ...published,
    rows: (sql) => toRows(database.query(sql)),
    analyse(changes = {}, {preset = "recommended", filters = {}} = {}) {
      const settings = resolveSettings(study, preset, {resamples: 0}, changes);
      const frames = Object.fromEntries(inputs.map(([name, frame]) => [name, filterFrame(frame, filters)]));
      const estimates = study.plan(frames, settings).jobs.flatMap((job) => job.run());
      const check = (name) => study.checks[name].jobs(frames, settings).flatMap((job) => job());
      return {estimates, settings, check, one: (selection) => select(estimates, selection)[0]};
    },
  };
}
