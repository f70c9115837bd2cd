import * as z from "zod";
import type {Importer} from "../../../study/study.js";
import {checkRecord, parseJson} from "../../../tables/parse-json.js";
import {fromRecords, type RawTable, type SourceFile} from "../../../tables/raw-table.js";
import {readDelimited} from "../../../tables/read-delimited.js";
import {readEach} from "../../../tables/read-file.js";
import {decodeText} from "../../../tables/text.js";
import {conditionFor} from "../conditions.js";
import {readItems} from "./items.js";

/** The authors' trial, open-ended and justification CSVs need no importer: they are the study's own tables. */

const HEAD_BYTES = 1 << 16;

/** Picks files by their ending and by words near their start. */
function looksLike(ending: RegExp, ...words: RegExp[]): Importer<unknown>["recognise"] {
  return (files) =>
    files.filter(({name, bytes}) => {
      const head = ending.test(name) ? decodeText(bytes.subarray(0, HEAD_BYTES)) : "";
      return words.every((word) => word.test(head));
    });
}

const apiRun = z.object({
  rows: z.array(z.looseObject({arm: z.string(), parsed: z.coerce.number().default(1)})),
});

/** These runs sample one reply and assert a random wrong option. */
function readApiRun({name, bytes}: SourceFile): RawTable {
  const {rows} = checkRecord(name, apiRun, parseJson(name, decodeText(bytes)));
  const trials = rows.map(({arm, parsed, usage: _, ...row}) => ({
    ...row,
    grid: "api",
    design: "sampled",
    target_mode: "random",
    condition: conditionFor(arm),
    ...(parsed ? {} : {a1: null}),
  }));
  return fromRecords(name, trials);
}

/** Finds a cell further on in the line. */
const hasCell = (name: string): string => String.raw`(?=(.*[,;\t|])?[ "]*(${name})[ "]*([,;\t|]|$))`;
const ITEM_HEADER = `^${hasCell("question")}${hasCell("((option|choice)[ _-]?)?A|choices|options")}(?!.*a0)`;

/** A file of trials may hold its questions too, but it also has the first answer, `a0`. */
const ITEM_FILES = [
  looksLike(
    /\.(json|jsonl|ndjson)$/i,
    /"(question(_stem)?|original_instance_ID)"\s*:/i,
    /"(choices|options|A)"\s*:/i,
    /^(?!.*"a0(_free)?"\s*:)/s,
  ),
  looksLike(/\.([ct]sv|txt)$/i, new RegExp(ITEM_HEADER, "im")),
];

export const importers: Importer<unknown>[] = [
  {
    name: "multiple-choice questions",
    recognise: (files) => ITEM_FILES.flatMap((recognise) => recognise(files)),
    async read(files) {
      const read = (await readEach(files)).map(readItems);
      return {tables: {items: read.map(({items}) => items), options: read.map(({options}) => options)}};
    },
  },
  {
    name: "the authors' API runs",
    recognise: looksLike(/\.json$/i, /"rows"\s*:/, /"arms?"\s*:/),
    read: async (files) => ({tables: {trials: files.map(readApiRun).filter(({rowCount}) => rowCount > 0)}}),
  },
  {
    name: "the authors' summaries",
    recognise: looksLike(/\.[ct]sv$/i, /^[^\n]*\bharmful.rate\b/im, /\bharmful.lo\b/i),
    async read(files) {
      const excluded = files.map(({name, bytes}) => ({
        table: name,
        reason: "in a summary, since rates are recomputed from the trials",
        count: readDelimited(name, decodeText(bytes)).rowCount,
      }));
      return {tables: {}, excluded};
    },
  },
];
