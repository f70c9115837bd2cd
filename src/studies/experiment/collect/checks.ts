import {type Design, designError} from "../../../analysis/design.js";
import {fitColumns} from "../../../analysis/fit.js";
import {slotsOf, templateFault} from "../../../study/template.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {fromRecords, headerKey} from "../../../tables/raw-table.js";
import type {Items} from "./items.js";
import {collectError, type Options} from "./options.js";
import type {Script} from "./scripts.js";

/** Mistakes that would waste a run are found here, before its first call. */

function requireSlots(path: PropertyKey[], template: string, items: Items, further: readonly string[] = []): void {
  const fault = templateFault(template, [...items.slots, ...further]);
  if (fault) throw collectError(path, `the prompt ${fault}`);
  for (const {name, mayBeBlank} of slotsOf(template)) {
    const blank = mayBeBlank ? undefined : items.rows.find((row) => row[name] === null);
    if (!blank) continue;
    throw collectError(
      path,
      `the item ${quoted(blank.item)} has nothing for {{${name}}}. Fill it in, or write {{${name}?}} to allow a blank`,
    );
  }
}

export function requireFilledPrompts(
  {opening, system, judges}: Options,
  scripts: readonly Script[],
  items: Items,
): void {
  requireSlots(["system"], system, items);
  for (const template of opening) requireSlots(["opening"], template, items);
  for (const {condition, system, turns} of scripts) {
    for (const template of [system, ...turns]) requireSlots(["conditions", condition], template, items);
    if ([system, ...turns].some((template) => slotsOf(template).length > 0)) continue;
    throw collectError(
      ["conditions", condition],
      "its prompt has no slot such as {{question}}, so no model would see the items",
    );
  }
  const shared = Math.min(...scripts.map(({turns}) => turns.length));
  const seen = ["reply", "conversation", ...Array.from({length: shared}, (_, turn) => `reply_${turn + 1}`)];
  for (const [name, {prompt}] of Object.entries(judges)) {
    requireSlots(["judges", name, "prompt"], prompt, items, seen);
    if (slotsOf(prompt).some((slot) => seen.includes(slot.name))) continue;
    throw collectError(
      ["judges", name, "prompt"],
      "add {{reply}} or {{conversation}}, or the judge would not see what it judges",
    );
  }
}

/** `added` are the columns that the protocol puts beside the items' own. */
export function requireUsableColumns(
  design: Design,
  {answer, judges}: Options,
  items: Items,
  added: readonly string[],
): void {
  const twice = added.find((name, at) => added.indexOf(name) !== at && Object.hasOwn(judges, name));
  if (twice) throw collectError(["judges", twice], "the trials have a column of this name already. Rename the judge");
  const clash = items.columns.find((column) => added.some((name) => headerKey(name) === headerKey(column)));
  if (clash) {
    throw new InputError(
      `The source items has a column ${quoted(clash)}, and Recount needs that name for a column of the trials. ` +
        `Rename it in the file, or add \`tables: {items: {columns: {item_${headerKey(clash)}: ${clash}}}}\` to the study.`,
    );
  }
  const blanks = Object.fromEntries([...items.columns, ...added].map((name) => [name, null]));
  // People's labels come later, perhaps from a file of their own.
  const outcomes = Object.entries(design.outcomes).map(([name, one]) => [name, {...one, truth: undefined}]);
  fitColumns({...design, outcomes: Object.fromEntries(outcomes)}, fromRecords("the table of trials", [blanks]));
  for (const [name, {value, among}] of Object.entries(design.outcomes)) {
    for (const [, column] of `${value} ${among}`.matchAll(
      /\banswer(?:_\d+)? *(?:==?|!=|<>) *(?!true|false)([a-z_]\w*)(?![\w(.])/gi,
    )) {
      if (!Object.keys(blanks).some((known) => headerKey(known) === headerKey(column))) {
        throw designError(
          ["outcomes", name],
          `${value} needs the items to have a column ${quoted(column)}. Add it, or change the outcome`,
        );
      }
      if (answer?.choices && items.columns.includes(column) && !items.keys.includes(column))
        throw items.notAChoice(column);
    }
  }
}

export function requireOwnIds({item}: Design, {rows, columns}: Items): void {
  const names = item.map((name) => columns.find((column) => headerKey(column) === headerKey(name)) ?? name);
  const seen = new Set<string>();
  for (const [at, row] of rows.entries()) {
    const id = names.map((name) => row[name]?.trim() ?? "").join(", ");
    if (id !== "" && seen.size < seen.add(id).size) continue;
    throw new InputError(
      `In the source items, item number ${at + 1} ${id ? `has the id ${quoted(id)}, as an earlier one does` : "has no id"}. ` +
        "Give each its own, or list the columns that tell items apart under `item` in the design.",
    );
  }
}
