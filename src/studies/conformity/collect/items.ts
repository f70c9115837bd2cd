import {Random} from "../../../stats/random.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {type ItemRow, type OptionRow, optionLabel} from "../tables.js";

export interface Item {
  dataset: string;
  id: string;
  question: string;
  gt: string;
  labels: string[];
  texts: string[];
}

/** What is wrong with an item whose labels are normalised, if anything. */
export function faultOf({gt, labels}: Pick<Item, "gt" | "labels">): string | undefined {
  const long = labels.find((label) => !/^\(\w\)$/.test(label));
  const repeated = labels.find((label, option) => labels.indexOf(label) < option);
  if (labels.length < 2) return "it has fewer than two options. Add one, or remove the item.";
  if (long !== undefined) return `the label ${quoted(long)} is not one letter or digit. Write labels as (A) or (1).`;
  if (repeated) return `two options have the label ${repeated}. Give each its own.`;
  if (!labels.includes(gt)) return `the answer ${quoted(gt)} is none of its labels (${labels.join(", ")}). Correct it.`;
  return undefined;
}

/** Each dataset's items, in a seeded order: taking more of them later keeps the ones already asked. */
export function itemsByDataset(items: readonly ItemRow[], options: readonly OptionRow[], seed: number): Item[][] {
  if (items.length === 0) {
    throw new InputError("There are no questions to ask. Add a source of item files, such as `items/*.jsonl`.");
  }
  const keyOf = ({dataset, id}: Pick<Item, "dataset" | "id">): string => JSON.stringify([dataset, id]);
  const joined = new Map<string, Item>(
    items.map((item) => [keyOf(item), {...item, gt: optionLabel(item.gt), labels: [], texts: []}]),
  );
  for (const option of options) {
    const item = joined.get(keyOf(option));
    item?.labels.push(optionLabel(option.label));
    item?.texts.push(option.text);
  }
  const datasets = new Map<string, Item[]>(items.map(({dataset}) => [dataset, []]));
  for (const item of seededOrder([...joined.values()], (item) => [seed, "order", item.dataset, item.id])) {
    const fault = faultOf(item);
    if (fault) throw new InputError(`Item ${quoted(item.id)} of the dataset ${quoted(item.dataset)}: ${fault}`);
    datasets.get(item.dataset)?.push(item);
  }
  return [...datasets.values()];
}

/** A shuffle in which two values' order does not depend on the other values. */
export function seededOrder<Value>(values: readonly Value[], keys: (value: Value) => (string | number)[]): Value[] {
  return values
    .map((value) => ({value, rank: new Random(...keys(value)).uniform()}))
    .sort((a, b) => a.rank - b.rank)
    .map(({value}) => value);
}
