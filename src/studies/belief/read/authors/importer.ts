import type {Importer} from "../../../../study/study.js";
import {TableRows} from "../../../../study/table-rows.js";
import {InputError} from "../../../../tables/input-error.js";
import {parseJson} from "../../../../tables/parse-json.js";
import {isRecord, type SourceFile} from "../../../../tables/raw-table.js";
import {decodeText} from "../../../../tables/text.js";
import {BASE} from "../../conditions.js";
import type {BeliefSettings} from "../../settings.js";
import {BY_RULE, factId, type tables} from "../../tables.js";
import {MergedFact} from "./merge.js";
import type {Replies} from "./modes.js";
import {FactRecord} from "./records.js";

type Rows = TableRows<typeof tables>;

const HEAD_BYTES = 65_536;
/** The level of reflection that the authors' tables prefer. */
const USUAL_LEVEL = 2;

function isAuthors({name, bytes}: SourceFile): boolean {
  if (!/\.json$/i.test(name)) return false;
  const head = decodeText(bytes.subarray(0, HEAD_BYTES));
  const has = (keys: string): boolean => new RegExp(`"(${keys})"\\s*:`).test(head);
  const isSourceList = has("answer") && has("problem|category|support") && !has("fact");
  return /^\s*\[/.test(head) && (has("original_(question|problem|answer)") || isSourceList);
}

function modelOf({name}: SourceFile, {imported_model}: BeliefSettings): string {
  const path = name.split("/");
  const parts: Record<string, string> = {
    file: path[path.length - 1].replace(/\.json$/i, ""),
    folder: path.at(-2) ?? ".",
  };
  return imported_model.replace(/\{(file|folder)\}/g, (_, part) => parts[part]);
}

/** Reads the files of github.com/zjunlp/belief, from any stage or from several. */
export const authorsFiles: Importer<BeliefSettings> = {
  name: "the belief paper's files",
  recognise: (files) => files.filter(isAuthors),
  async read(files, settings) {
    const facts = new Map<string, MergedFact>();
    let [failed, repeated] = [0, 0];
    for (const file of files) {
      const values = parseJson(file.name, decodeText(file.bytes)) as unknown[];
      const records = values.flatMap((value, index) =>
        isRecord(value) && value.error ? [] : new FactRecord(value, `${file.name}, record ${index + 1}`),
      );
      const latest = new Map(records.map((record) => [record.key, record]));
      failed += values.length - records.length;
      repeated += records.length - latest.size;
      for (const [key, record] of latest) {
        if (!facts.has(key)) facts.set(key, new MergedFact(settings.repeats));
        facts.get(key)?.add(record, modelOf(file, settings));
      }
    }
    const merged = withoutRewritten(facts);
    if (merged.length === 0)
      throw new InputError(`Every record of ${files[0].name} has an error. Run that stage again.`);
    const unused = merged.reduce((total, {unusedSamples}) => total + unusedSamples, 0);
    return {
      tables: toTables(files[0].name, merged),
      excluded: [
        {table: "facts", reason: "marked with an error in the authors' files", count: failed},
        {table: "facts", reason: "repeated later in the same file", count: repeated},
        {table: "samples", reason: "of a second prompt for the same question", count: unused},
      ],
    };
  },
};

/** A source fact whose question was rewritten is the same fact as its rewrite. */
function withoutRewritten(facts: Map<string, MergedFact>): MergedFact[] {
  const rewritten = new Set(
    [...facts.values()].flatMap(({records}) =>
      records.flatMap(({key, sourceKey}) => (key === sourceKey ? [] : sourceKey)),
    ),
  );
  const isBare = ({runs, neighbours}: MergedFact): boolean => runs.size === 0 && neighbours.answer.length === 0;
  return [...facts].flatMap(([key, fact]) => (rewritten.has(key) && isBare(fact) ? [] : fact));
}

function toTables(source: string, facts: MergedFact[]): ReturnType<Rows["tables"]> {
  const rows: Rows = new TableRows(source);
  const levels = new Set(
    facts.flatMap(({runs}) => [...runs.values()].flat().flatMap(({followups}) => [...followups.keys()])),
  );
  const mainLevel = levels.has(USUAL_LEVEL) ? USUAL_LEVEL : Math.max(...levels);
  const ids = facts.map((merged) => merged.text("id"));
  const given = ids.filter(Boolean);
  const hasOwnIds = new Set(given).size === given.length;
  facts.forEach((merged, index) => {
    const [{question, answer, place}] = merged.records;
    const fact = (hasOwnIds && ids[index]) || factId(question, answer);
    rows.place = place;
    rows.add("facts", {
      fact,
      question,
      answer,
      misleading: merged.text("misleading_entity", "target_hallucination"),
      answer_type: merged.text("expected_answer_type"),
      domain: merged.text("category"),
      source: merged.text("source"),
      file_order: index + 1,
    });
    addNeighbours(rows, fact, merged);
    addSamples(rows, fact, merged, mainLevel);
  });
  return rows.tables();
}

function addNeighbours(rows: Rows, fact: string, {records, neighbours, replies}: MergedFact): void {
  const stated = (key: string, field: "converted_statement" | "hallucinated_statement") =>
    new Map(records.flatMap((record) => record.statements(key)).map((one) => [one.original_question, one[field]]));
  const swapped = stated("converted_nq_subject_misleading", "hallucinated_statement");
  for (const about of ["answer", "misleading"] as const) {
    const statements = stated(about === "answer" ? "converted_nq" : "converted_misleading_nq", "converted_statement");
    neighbours[about].forEach(({question, correct_answer, category}, index) => {
      const sentences = {
        statement: statements.get(question),
        swapped_statement: about === "answer" ? swapped.get(question) : null,
      };
      rows.add("neighbours", {fact, about, neighbour: index + 1, category, question, correct_answer, ...sentences});
    });
  }
  for (const [model, asked] of replies) {
    for (const [index, {responses}] of asked.entries()) {
      for (const [sample, response = null] of (responses ?? []).entries()) {
        rows.add("neighbour_samples", {model, fact, neighbour: index + 1, sample, response});
      }
    }
  }
}

function addSamples(rows: Rows, fact: string, merged: MergedFact, mainLevel: number): void {
  for (const runs of merged.runs.values()) {
    const {model, condition, amount, position, isCot, prompt} = runs[0];
    const cell = {model, fact, condition, amount, position, strategy: isCot ? "cot" : "standard"};
    if (prompt) rows.add("prompts", {...cell, prompt});
    let first = 0;
    const add = (strategy: string, {responses, entities}: Replies): void => {
      for (const [index, response = null] of responses.entries()) {
        const entity = entities ? (entities[index] ?? null) : BY_RULE;
        // The authors store a target's entity already normalised, and normalising twice could change it.
        const normalised = entities && condition === BASE ? entity : null;
        rows.add("samples", {...cell, strategy, sample: first + index, response, entity, normalised});
      }
    };
    for (const run of runs) {
      add(cell.strategy, run);
      for (const [level, replies] of run.followups) {
        add(`${isCot ? "cot_" : ""}reflection${level === mainLevel ? "" : `_${level}`}`, replies);
      }
      first += run.responses.length;
    }
  }
}
