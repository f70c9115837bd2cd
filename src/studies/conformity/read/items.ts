import * as z from "zod";
import {findHeader} from "../../../tables/check-table.js";
import {InputError, listed, quoted} from "../../../tables/input-error.js";
import {type Cell, fromRecords, type RawTable} from "../../../tables/raw-table.js";
import {faultOf} from "../collect/items.js";
import {optionLabel} from "../tables.js";

/** Multiple-choice questions as the authors, MMLU, ARC and spreadsheets lay them out. Nested fields are dotted here. */
const HEADERS = {
  id: ["original_instance_ID", "id", "question_id"],
  question: ["question", "question.stem", "question_stem"],
  options: ["options", "choices", "question.choices", "choices.text"],
  answer: ["answer.label", "answer", "answerKey", "answer_key", "correct_answer", "correct", "gt", "target", "label"],
};
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

const text = z.union([z.string(), z.number()]).transform(String);
const listedOptions = z.array(
  z.union([z.object({label: text, text}), text.transform((one) => ({text: one, label: undefined}))]),
);

interface Option {
  label: string;
  text: string;
}

function cellsOf(table: RawTable, names: readonly string[]): Cell[] | undefined {
  const header = names.map((name) => findHeader(table, name)).find((found) => found !== undefined);
  return header === undefined ? undefined : [...(table.columns.get(header) ?? [])];
}

function required(table: RawTable, role: keyof typeof HEADERS): Cell[] {
  const cells = cellsOf(table, HEADERS[role]);
  if (cells) return cells;
  throw new InputError(
    `${table.source} has no column ${quoted(role)}. Its columns are: ${listed([...table.columns.keys()])}. Rename the one that holds it.`,
  );
}

/** The file's stem names the dataset. A question with no id is known by its place in the file. */
export function readItems(table: RawTable): Record<"items" | "options", RawTable> {
  const {source, locate} = table;
  const dataset = source.replace(/^.*\/|\.\w+$/g, "");
  const [ids, questions, options] = [cellsOf(table, HEADERS.id), required(table, "question"), optionsOf(table)];
  const answers = answersOf(table, options);
  const items = options.map((own, row) => {
    const fault = faultOf({gt: answers[row], labels: own.map(({label}) => label)});
    if (fault) throw new InputError(`${locate(row)}: ${fault}`);
    return {dataset, id: ids ? ids[row] : row + 1, question: questions[row], gt: answers[row]};
  });
  const rows = options.flatMap((own, row) => own.map(() => row));
  const records = options.flatMap((own, row) =>
    own.map((option, at) => ({dataset, id: items[row].id, position: at + 1, ...option})),
  );
  return {items: fromRecords(source, items, locate), options: fromRecords(source, records, (row) => locate(rows[row]))};
}

function optionsOf(table: RawTable): Option[][] {
  const lettered = LETTERS.map((letter) => cellsOf(table, [letter, `option_${letter}`, `choice_${letter}`]));
  const lists = lettered[0] ? undefined : required(table, "options");
  const labels = table.columns.get("choices.label");
  const list = (cell: Cell, row: number): z.infer<typeof listedOptions> => {
    try {
      return listedOptions.parse(JSON.parse(String(cell)));
    } catch {
      throw new InputError(
        `${table.locate(row)}: ${quoted(cell)} is no list of options. Write it as ["five", "six"], or use columns A, B and so on.`,
      );
    }
  };
  // Only the unbroken run of letters from A holds options: a column N is something else.
  const columns = lettered.slice(0, [...lettered, undefined].indexOf(undefined)) as Cell[][];
  return Array.from({length: table.rowCount}, (_, row) => {
    const names = labels ? list(labels.at(row) ?? null, row).map(({text}) => text) : LETTERS;
    const given = lists
      ? list(lists[row], row)
      : columns.map((cells) => ({text: String(cells[row] ?? ""), label: undefined}));
    return given.flatMap(({label, text}, at) =>
      !lists && text.trim() === "" ? [] : {label: optionLabel(label ?? names[at] ?? ""), text},
    );
  });
}

/** Each right option's label. A file gives labels, the options' texts or their places, and one reading must fit every row. */
function answersOf(table: RawTable, options: readonly Option[][]): string[] {
  const cells = required(table, "answer");
  const answers = cells.map((cell) => String(cell ?? "").trim());
  const labelled = answers.map(optionLabel);
  const fitting = (find: (own: Option[], row: number) => Option | undefined): string[] | undefined => {
    const found = options.map((own, row) => find(own, row)?.label);
    return found.includes(undefined) ? undefined : (found as string[]);
  };
  const countingFrom = (first: number): string[] | undefined =>
    fitting((own, row) => (/^\d+$/.test(answers[row]) ? own[Number(answers[row]) - first] : undefined));
  // In JSON, as in MMLU, a number is an index.
  const isIndex = cells.every((cell) => typeof cell === "number");
  const plain =
    fitting((own, row) => own.find(({label}) => label === labelled[row])) ?? (isIndex ? countingFrom(0) : undefined);
  if (plain) return plain;
  const byText = fitting((own, row) => own.find(({text}) => text.trim() === answers[row]));
  const readings = [byText, countingFrom(0), countingFrom(1)].filter((reading) => reading !== undefined);
  if (new Set(readings.map(String)).size < 2) return readings[0] ?? labelled;
  throw new InputError(
    `${table.source}: its answers, such as ${quoted(answers[0])}, could count the options from 0 or from 1, or be their text. ` +
      "Write each as its option's letter.",
  );
}
