import {firstRows} from "../stats/factor.js";
import {countBy, gatherCodes} from "../stats/vectors.js";
import {plural} from "../study/format.js";
import {groupBy} from "../study/group.js";
import {type CheckedTable, describeKey} from "../tables/check-table.js";
import {classesOf, distinct, type Labels} from "../tables/frame.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError, quoted} from "../tables/input-error.js";
import type {Design} from "./design.js";

/** Twins are two spellings of what was meant as one label. */

const ONLY_IN_SPELLING = "only in letter case, letter width, spaces or a final full stop. Spell them alike.";
/** `plain` changes no label that lacks one of these, and most ids do. */
const MAY_BE_TWIN = /[^!-@[-~]|\.$/;

export const plain = (level: string): string =>
  level
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+|[.。]$/g, "");

/** A level that is mistyped in one row would become a level of its own, and might be the baseline. */
export function requireNoTwins(trials: CheckedTable, column: string, declared: string[], remedy: string): void {
  const {levels, codes} = trials.columns[column] as Labels;
  const twins = [...groupBy(levels, plain).values()].find(
    (alike) => alike.length > 1 && alike.filter((level) => declared.includes(level)).length < 2,
  );
  if (!twins) return;
  const counts = countBy(codes, levels.length);
  const [rarest, ...others] = twins.map((level) => levels.indexOf(level)).sort((a, b) => counts[a] - counts[b]);
  const named = (code: number): string => `${quoted(levels[code])} (${plural(counts[code], "row")})`;
  throw new InputError(
    `${trials.locate(codes.indexOf(rarest))}: the ${column} ${named(rarest)} differs from ${others.map(named).join(" and ")} ${ONLY_IN_SPELLING} ${remedy}`,
  );
}

/** The same column with one code for each set of twins, or undefined if it has none. */
function withTwinsJoined({levels, codes}: Labels): Labels | undefined {
  if (!levels.some((level) => MAY_BE_TWIN.test(level))) return undefined;
  const joined = distinct(levels.map(plain));
  if (joined.values.length === levels.length) return undefined;
  return {levels: joined.values, codes: codes.map((code) => joined.codes[code] ?? -1)};
}

/** An id that one run spells otherwise would not be paired. Two real items, such as "Polish" and "polish", occur in the same cells. */
export function requireNoTwinItems({item, factors}: Design, trials: CheckedTable): void {
  const [ids, levels] = [item, factors].map((names) => names.map((name) => trials.columns[name] as Labels));
  const joined = ids.map(withTwinsJoined);
  if (!joined.some(Boolean)) return;
  const [items, cells] = [classesOf(ids), classesOf(levels, trials.rowCount)];
  const firsts = firstRows(items);
  const setOf = gatherCodes(classesOf(ids.map((column, at) => joined[at] ?? column)).codes, firsts);
  const sets = [...groupBy([...firsts.keys()], (one) => setOf[one]).values()].filter(({length}) => length > 1);
  const hasTwin = new Set(sets.flat());
  const cellsOf = new Map<number, Set<number>>();
  items.codes.forEach((one, row) => {
    if (hasTwin.has(one)) getOrAdd(cellsOf, one, () => new Set()).add(cells.codes[row]);
  });
  for (const set of sets) {
    const own = set.map((one) => ({row: firsts[one], found: cellsOf.get(one) as Set<number>}));
    const [usual, ...others] = own.sort((a, b) => b.found.size - a.found.size);
    const odd = others.find(
      ({found}) => 2 * [...found].filter((cell) => usual.found.has(cell)).length < usual.found.size,
    );
    if (!odd) continue;
    const [here, there] = [odd, usual].map(({row}) => `${describeKey(trials, item, row)} at ${trials.locate(row)}`);
    throw new InputError(
      `The ${here} differs from the ${there} ${ONLY_IN_SPELLING} Otherwise their answers could not be paired. ` +
        "If they are two items, give them ids that differ by more.",
    );
  }
}
