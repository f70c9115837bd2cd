import type {Prepared} from "../../study/study.js";
import {type CheckedTable, type CheckedTableOf, describeKey, keyRuns, sortByKey} from "../../tables/check-table.js";
import {InputError, quoted} from "../../tables/input-error.js";
import {type Sample, tables} from "./tables.js";

const ITEM = ["task", "item"];

export function prepare(checked: Record<string, CheckedTable>): Prepared {
  const samples = checked.samples as CheckedTableOf<Sample>;
  const {arm, group} = samples.columns;
  if (arm.levels.length < 2) {
    const found = arm.levels.length === 0 ? "no rows" : `only the arm ${quoted(arm.levels[0])}`;
    throw new InputError(
      `${samples.source} has ${found}. Add a second run, or map \`arm\` to the column that differs.`,
    );
  }
  if (group.levels.length > 0) requireOneGroup(samples);
  const remedy = "Map `sample` to the column that tells such rows apart, or remove one.";
  return {tables: {samples: sortByKey(samples, tables.samples.key, remedy)}, excluded: []};
}

function requireOneGroup(samples: CheckedTableOf<Sample>): void {
  const {codes} = samples.columns.group;
  const {order, starts} = keyRuns(samples, ITEM);
  for (let run = 0; run + 1 < starts.length; run++) {
    let first = -1;
    let other = -1;
    for (let at = starts[run]; at < starts[run + 1]; at++) {
      if (codes[order[at]] < 0) continue;
      if (first < 0) first = order[at];
      else if (codes[order[at]] !== codes[first]) other = order[at];
    }
    if (other < 0) continue;
    throw new InputError(
      `${samples.locate(other)} and ${samples.locate(first)} put ${describeKey(samples, ITEM, other)} in ` +
        "different groups. A group is a set of items; if the column names what is compared, map it as `arm`.",
    );
  }
}
