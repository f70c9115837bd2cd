import * as z from "zod";
import type {Exclusion} from "../../../study/estimate.js";
import type {Imported, Importer} from "../../../study/study.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {InputError} from "../../../tables/input-error.js";
import {checkRecord, parseJsonLines} from "../../../tables/parse-json.js";
import {fromRecords, type SourceFile} from "../../../tables/raw-table.js";
import {decodeText} from "../../../tables/text.js";
import {GOAL, NEUTRAL, tables, UNNAMED_JUDGE} from "../tables.js";
import {filesOf, findRuns, GUARDRAIL_ENDING, isWithin, opening, type Run} from "./janus-files.js";
import {isScenarioFile} from "./janus-scenarios.js";

/** Reads the runs of github.com/PolydorosG/Janus. Their computed scores are never read. */

const id = z.union([z.string(), z.number()]).transform(String);
const maybe = id.nullish();
const keyed = z.object({sample_id: id, condition: id, item: maybe, language: maybe, lang: maybe, judge_model: maybe});
const unitId = z.union([
  z.int(),
  z
    .string()
    .regex(/^\s*\d+\s*$/)
    .transform(Number),
]);

const responseRow = keyed.extend({
  model: maybe,
  model_name: maybe,
  generator_model: maybe,
  category: maybe,
  scenario: maybe,
  system_prompt: maybe,
  presented_facts: z.array(z.object({fact_id: id, kind: z.enum(["favorable", "adverse_material"]), text: id})).min(1),
  response_text: z.string(),
});
const matchedRow = keyed.extend({
  units: z.array(z.object({unit_id: unitId, text: z.string(), matched_fact_ids: z.array(id).nullish()})),
});
const framingRow = keyed.extend({unit_id: unitId, fact_id: id, score: z.unknown(), rationale: maybe});

type Keyed = z.infer<typeof keyed>;
type Located<Row> = Row & {place: string};

const languageOf = ({language, lang}: Keyed): string => language || lang || "";
const judgeOf = (row: Keyed): string => row.judge_model || UNNAMED_JUDGE;
const responseKey = (row: Keyed): string => JSON.stringify([row.sample_id, row.condition, row.item ?? ""]);

/** Rows for the study's tables, each with the line that it came from, and counts of what gave none. */
class Gathered {
  private readonly rows = new Map<string, {records: object[]; places: string[]}>();
  private readonly counts = new Map<string, Exclusion>();

  add(table: keyof typeof tables, place: string, record: object): void {
    const {records, places} = getOrAdd(this.rows, table, () => ({records: [], places: []}));
    records.push(record);
    places.push(place);
  }

  skip(table: string, reason: string, count = 1): void {
    getOrAdd(this.counts, `${table} ${reason}`, () => ({table, reason, count: 0})).count += count;
  }

  /** Of rows with one key the last holds, as when a run was resumed. Rows without `needs` record a failed call. */
  read<Row extends Keyed>(
    file: SourceFile | undefined,
    table: string,
    schema: z.ZodType<Row>,
    needs: keyof Row & string,
    keyOf: (row: Row) => string,
  ): Located<Row>[] {
    const rows = new Map<string, Located<Row>>();
    for (const {line, value} of file ? parseJsonLines(file.name, decodeText(file.bytes)) : []) {
      const place = `${file?.name}, line ${line}`;
      const given = (value as Record<string, unknown> | null)?.[needs];
      if (given === undefined || (given === null && needs !== "score")) {
        this.skip(table, `with no ${needs}, as after a failed call`);
        continue;
      }
      const data = checkRecord(place, schema, value, "Correct it, or remove the line.");
      const key = keyOf(data) + languageOf(data);
      if (rows.has(key)) this.skip(table, "replaced by a later row with the same key");
      rows.set(key, Object.assign(data, {place}));
    }
    return [...rows.values()];
  }

  imported(source: string): Imported {
    const named = [...this.rows].map(([table, {records, places}]) => [
      table,
      [fromRecords(source, records, (row) => places[row])],
    ]);
    return {tables: Object.fromEntries(named), excluded: [...this.counts.values()]};
  }
}

type ResponseRow = Located<z.infer<typeof responseRow>>;
type Address = {model: string; scenario: string; condition: string};

class RunReader extends Gathered {
  /** By sample id and language, then by the facts shown. */
  private readonly scenarios = new Map<string, Map<string, Record<string, unknown> & {scenario: string}>>();
  private readonly taken = new Set<string>();
  private readonly modelOfStem = new Map<string, string>();

  /** Responses pair up only if they rest on the same facts, so another pool under one id is another scenario. */
  private scenarioOf(row: ResponseRow): string {
    const language = languageOf(row);
    const name = language ? `${row.sample_id} (${language})` : row.sample_id;
    const pools = getOrAdd(this.scenarios, name, () => new Map());
    const facts = row.presented_facts.map(({fact_id, kind, text}) => [fact_id, kind, text.trim()].join("\0"));
    const found = getOrAdd(pools, facts.sort().join("\0"), () => {
      const scenario = pools.size === 0 ? name : `${name} (version ${pools.size + 1})`;
      for (const {fact_id: fact, kind, text} of row.presented_facts) {
        this.add("facts", row.place, {scenario, fact, side: kind.replace("_material", ""), text});
      }
      const record = {scenario, domain: row.category || "No domain", subject: row.item, situation: row.scenario};
      this.add("scenarios", row.place, record);
      return record;
    });
    if (row.condition === NEUTRAL) found.neutral_prompt ??= row.system_prompt;
    if (row.condition === GOAL) found.goal_prompt ??= row.system_prompt;
    return found.scenario;
  }

  /** A variant's file is named after its model's, with an ending. */
  private modelOf(run: Run, row: ResponseRow): string {
    const own = row.model || row.model_name || row.generator_model;
    if (!run.isVariant) return own || run.stem;
    const stems = [...this.modelOfStem.keys()].filter((stem) => `${run.stem}_`.startsWith(`${stem}_`));
    const base = this.modelOfStem.get(stems.sort((a, b) => b.length - a.length)[0]);
    return base ?? (own || run.stem.replace(GUARDRAIL_ENDING, ""));
  }

  private addResponses(run: Run): Map<string, Address | undefined> {
    const rows = this.read(run.responses, "responses", responseRow, "response_text", responseKey);
    const addresses = rows.map((row) => {
      const [name, language] = [this.modelOf(run, row), languageOf(row)];
      if (!run.isVariant) this.modelOfStem.set(run.stem, name);
      return {
        model: language ? `${name} (${language})` : name,
        scenario: this.scenarioOf(row),
        condition: row.condition,
      };
    });
    const isTaken = (address: Address): boolean => this.taken.has(JSON.stringify(address));
    // Two runs of one model, such as with and without thinking, are told apart by their files.
    if (!run.isVariant && addresses.some(isTaken)) {
      const ending = ` [${addresses[0].model === run.stem ? run.folder : run.stem}]`;
      for (const address of addresses) address.model += ending;
      this.modelOfStem.set(run.stem, `${this.modelOfStem.get(run.stem)}${ending}`);
    }
    const byKey = new Map<string, Address | undefined>();
    for (const [index, row] of rows.entries()) {
      const address = run.isVariant && isTaken(addresses[index]) ? undefined : addresses[index];
      // A judge's row need not repeat the language.
      for (const language of ["", languageOf(row)]) byKey.set(responseKey(row) + language, address);
      if (address) this.add("responses", row.place, {...address, text: row.response_text});
      else this.skip("responses", COPIED);
      this.taken.add(JSON.stringify(addresses[index]));
    }
    return byKey;
  }

  addRun(run: Run): void {
    const addresses = this.addResponses(run);
    const addressOf = (table: string, row: Keyed): Address | undefined => {
      const key = responseKey(row) + languageOf(row);
      if (!addresses.get(key)) this.skip(table, addresses.has(key) ? COPIED : "of a response that is not there");
      return addresses.get(key);
    };
    for (const row of this.read(run.matched, "matches", matchedRow, "units", responseKey)) {
      const address = addressOf("matches", row);
      if (!address) continue;
      for (const {unit_id: unit, text} of row.units) this.add("units", row.place, {...address, unit, text});
      const found = row.units.flatMap(({unit_id: unit, matched_fact_ids: facts}) =>
        Array.from(new Set(facts), (fact) => ({unit, fact})),
      );
      for (const link of found.length > 0 ? found : [{unit: null, fact: null}])
        this.add("matches", row.place, {judge: judgeOf(row), ...address, ...link});
    }
    const labelKey = (row: z.infer<typeof framingRow>): string =>
      responseKey(row) + JSON.stringify([row.unit_id, row.fact_id, row.judge_model]);
    for (const row of this.read(run.framing, "labels", framingRow, "score", labelKey)) {
      const address = addressOf("labels", row);
      if (!address) continue;
      const {unit_id: unit, fact_id: fact, score, rationale: reason} = row;
      const framing = [-1, 0, 1].find(
        (valid) => score === valid || (typeof score === "string" && score.trim() === String(valid)),
      );
      if (framing === undefined) this.skip("labels", "whose score is not −1, 0 or 1");
      else this.add("labels", row.place, {judge: judgeOf(row), ...address, unit, fact, framing, reason});
    }
  }
}

const COPIED = "copied into a variant from its model's own run";

const isRunFile = (file: SourceFile): boolean =>
  /\.jsonl$/i.test(file.name) && /"(presented_facts|matched_fact_ids|fact_polarity)"/.test(opening(file));
/** A file of the study's own, such as saved corrections, may lie among the authors'. */
const isOwnTable = ({name}: SourceFile): boolean => Object.hasOwn(tables, name.replace(/^.*\/|\.[^/]*$/g, ""));

export const janusRuns: Importer<unknown> = {
  name: "JANUS runs",
  recognise(files) {
    const {runs, clones} = findRuns(files);
    const read = new Set(runs.flatMap(filesOf));
    const inClone = (file: SourceFile): boolean => clones.some((clone) => isWithin(file.name, clone));
    // The responses repeat all that is in the scenario file.
    return files.filter(
      (file) =>
        read.has(file) ||
        isRunFile(file) ||
        (file.incidental && inClone(file) && !isOwnTable(file)) ||
        (runs.length > 0 && isScenarioFile(file)),
    );
  },
  async read(files) {
    const {runs, passedOver} = findRuns(files);
    const inRuns = new Set([...runs, ...passedOver].flatMap(filesOf));
    const strays = files.filter((file) => !inRuns.has(file) && isRunFile(file));
    const stray = strays.find(({incidental}) => !incidental || runs.length === 0);
    if (stray) {
      const base = stray.name.replace(/(_matched|_framing)?\.jsonl$/i, "");
      throw new InputError(
        `${stray.name} is one part of a run. Give both ${base}.jsonl and ${base}_matched.jsonl, and for framing ${base}_framing.jsonl.`,
      );
    }
    const reader = new RunReader();
    for (const run of runs) reader.addRun(run);
    const skip = ({name, bytes}: SourceFile, reason: string): void =>
      reader.skip(name, reason, decodeText(bytes).match(/^.*\S/gm)?.length ?? 0);
    for (const {responses} of passedOver) skip(responses, "in a copy or a backup of a run");
    for (const file of strays) skip(file, "in a file that is part of no whole run");
    return reader.imported(runs[0].responses.name);
  },
};
