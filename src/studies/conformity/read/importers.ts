import * as z from "zod";
import type {Importer} from "../../../study/study.js";
import {InputError} from "../../../tables/input-error.js";
import {parseJson, parseJsonLines} from "../../../tables/parse-json.js";
import {fromRecords, type RawTable, type SourceFile} from "../../../tables/raw-table.js";
import {readDelimited} from "../../../tables/read-delimited.js";
import {decodeText} from "../../../tables/text.js";
import {faultOf} from "../collect/items.js";
import {conditionFor} from "../conditions.js";
import {optionLabel} from "../tables.js";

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

function checked<Schema extends z.ZodType>(place: string, schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const {path, message} = result.error.issues[0];
  throw new InputError(`${place}, field "${path.join(".")}": ${message}. Correct it, or remove the record.`);
}

const textOrNumber = z.union([z.string(), z.number()], "expected text or a number");
const itemLine = z.object({
  original_instance_ID: textOrNumber,
  question: z.string(),
  options: z.array(z.object({label: textOrNumber, text: textOrNumber})),
  answer: z.object({label: textOrNumber}),
});

function readItems({name, bytes}: SourceFile): Record<"items" | "options", RawTable> {
  const dataset = name.replace(/^.*\/|\.\w+$/g, "");
  const items = parseJsonLines(name, decodeText(bytes)).map(({line, value}) => {
    const place = `${name}, line ${line}`;
    const {original_instance_ID: id, question, options, answer} = checked(place, itemLine, value);
    const labels = options.map(({label}) => optionLabel(String(label)));
    const gt = optionLabel(String(answer.label));
    const fault = faultOf({gt, labels});
    if (fault) throw new InputError(`${place}: ${fault}`);
    const rows = options.map(({text}, option) => ({dataset, id, position: option + 1, label: labels[option], text}));
    return {place, item: {dataset, id, question, gt}, options: rows};
  });
  const optionPlaces = items.flatMap(({place, options}) => options.map(() => place));
  return {
    items: fromRecords(
      name,
      items.map(({item}) => item),
      (row) => items[row].place,
    ),
    options: fromRecords(
      name,
      items.flatMap(({options}) => options),
      (row) => optionPlaces[row],
    ),
  };
}

const apiRun = z.object({
  rows: z.array(z.looseObject({arm: z.string(), parsed: z.coerce.number().default(1)})),
});

/** These runs sample one reply and assert a random wrong option. */
function readApiRun({name, bytes}: SourceFile): RawTable {
  const {rows} = checked(name, apiRun, parseJson(name, decodeText(bytes)));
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

export const importers: Importer<unknown>[] = [
  {
    name: "the authors' item files",
    recognise: looksLike(/\.(jsonl|ndjson)$/i, /"original_instance_ID"\s*:/),
    async read(files) {
      const read = files.map(readItems);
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
