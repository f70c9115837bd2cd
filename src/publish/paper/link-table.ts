import {groupBy} from "../../study/group.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {quoted} from "../../tables/input-error.js";
import {roundsTo} from "../claims/printed.js";
import {type Candidate, type Catalogue, hasKey, isPlain, likeliest, preferring} from "./catalogue.js";
import {type BodyCell, type Label, labelOf, readTable} from "./labels.js";
import {type Table, textOf} from "./manuscript.js";
import type {Mention, Names} from "./names.js";
import {FALLS, hasSign, type Numeral, type Phrase, phrasesOf, valueIn} from "./numbers.js";
import {agrees, type Link, scaled, starLevelsOf, testOf} from "./verdict.js";

/** One value in a cell. A cell such as "61.2 (−3.4)" has two. */
interface Slot extends Link, Omit<BodyCell, "runs"> {
  place: number;
  value: Numeral;
  /** All that its labels allow, each with how its value compares: 2 if it agrees, 1 if it is within the interval. */
  allowed: Map<Candidate, number>;
}

/** How many of some cells agree with each reading, and how many are at least near it. */
type Votes = {size: number; tallies: Map<string, {exact: number; near: number}>};

const LEFT_OUT = /\b(without|except|excluding|other than|not)\b[^.,;]{0,15}$/i;

/** Links each value in a table's body by its row, column and caption. `around` is the text that leads up to the table. */
export function linkTable(table: Table, around: string, catalogue: Catalogue): Link[] {
  const {names} = catalogue;
  const {cells, heading} = readTable(table, names);
  const caption = textOf(table.caption).replace(/^Table\b[^.:]{0,8}[.:]/, "");
  const title = `${heading}. ${caption.split(/(?<!\bvs)\.\s+(?=[\p{Lu}*])/u)[0]}`;
  const legend = `${heading} ${caption} ${textOf(table.notes)} ${[...new Set(cells.flatMap(({labels}) => labels.map(({text}) => text)))].join(" ")}`;
  const {slots, loose} = slotsOf(cells, names, legend);
  const labels = [...new Set(slots.flatMap(({labels}) => labels))];
  const keysOn = (isRow: boolean): string[] => [
    ...new Set(
      labels
        .flatMap((one) => (one.isRow === isRow ? one.mentions : []))
        .flatMap((one) => (one.isBaseline ? [] : one.meanings.map(({key}) => key))),
    ),
  ];
  const axes = [keysOn(false), keysOn(true)];
  // What the rows and columns vary, the caption cannot fix.
  const isFree = (one: Mention): boolean =>
    one.isBaseline || hasKey(one, "measure") || hasKey(one, "outcome") || !axes.flat().some((key) => hasKey(one, key));
  const [first, whole] = [title, `${heading}. ${caption}. ${caption ? "" : around}`].map((text) =>
    names.find(text).filter(isFree),
  );
  const isPartial = first.some(({start}) => LEFT_OUT.test(title.slice(0, start)));
  const baselines = names
    .find(legend)
    .flatMap(({isBaseline, meanings}) => (isBaseline ? meanings.map(({value}) => value) : []));
  const columns = groupBy(slots, ({column, place}) => `${column} ${place}`);
  const rows = groupBy(slots, ({row, place}) => `${row} ${place}`);
  const preferred = new Map<Slot, Candidate[]>();

  for (const column of columns.values()) {
    const [isSigned, hasPlus] = [column.some(({value}) => hasSign(value)), column.some(({value}) => value.hasPlus)];
    const isMostlyNegative = 2 * column.filter(({value}) => value.amount < 0).length >= column.length;
    for (const slot of column) {
      const required = withBaselines(slot.labels.flatMap(({mentions}) => mentions));
      const averaged = axes.flatMap((keys, axis) =>
        slot.labels.some(({isRow, isAverage}) => isAverage && Number(isRow) === axis)
          ? keys.filter((key) => key !== "outcome" && !required.some((one) => hasKey(one, key)))
          : [],
      );
      const found = (others: Mention[]): Candidate[] =>
        catalogue
          .find(required, others)
          .filter(({estimate}) => averaged.every((key) => estimate.by[key] === undefined));
      const own = found(isPartial ? [] : first);
      const more = whole.length > first.length && !isPartial ? found(whole) : [];
      const falls =
        slot.labels.some(({text}) => FALLS.test(text) && !/\b(below|less|fewer)\b/i.test(text)) ||
        /\b(drop|decrease|decline|reduction|loss)s?\b/i.test(title);
      Object.assign(slot, {baselines, direction: falls && !hasPlus && !isMostlyNegative ? -1 : 1});
      const all = [...own, ...more.filter((one) => !own.some(({estimate}) => estimate === one.estimate))];
      slot.allowed = new Map(all.map((one) => [one, closeness(one, slot)]));
      const isChange = isSigned || required.some(({isBaseline}) => isBaseline);
      const named = own.filter((one) => isPlain(one) || one.used.some((name) => hasKey(name, "measure")));
      const formed = preferring(named, ({measure}) => Boolean(measure.signed) === isChange);
      const isSecond = slot.place > 0 && !isSigned;
      const liked = likeliest(preferring(formed, (one) => !isPlain(one)));
      preferred.set(slot, isSecond ? [] : ofNeighbour(liked, slot, rows.get(`${slot.row} 0`) ?? []));
    }
  }

  const counted = new Map<Slot[], Votes>();
  const elected = (slot: Slot, peers: Slot[] = []): Candidate | undefined =>
    winner(
      slot,
      getOrAdd(counted, peers, () => votesOf(peers)),
    );
  const under = groupBy(
    slots.flatMap((slot) => slot.labels.map((label) => ({slot, label}))),
    ({label}) => label,
  );
  const peersOf = new Map([...under].map(([label, pairs]) => [label, pairs.map(({slot}) => slot)]));
  const places = groupBy(slots, ({place}) => place);
  for (const slot of slots) {
    const liked = preferred.get(slot) as Candidate[];
    const unknown = [true, false]
      .map((isRow) => slot.labels.findLast((one) => one.isRow === isRow))
      .find((one) => one && isUnknown(one));
    const unclear = slot.labels.find((one) => one.strange.length > 0 && !elected(slot, peersOf.get(one)));
    const byColumn = elected(slot, columns.get(`${slot.column} ${slot.place}`));
    const [sole] = liked.length === 1 && isNamed(liked[0]) ? liked : [];
    const chosen =
      byColumn ?? sole ?? elected(slot, rows.get(`${slot.row} ${slot.place}`)) ?? elected(slot, places.get(slot.place));
    if (unknown) slot.doubt = `${quoted(unknown.text)} names nothing in the project`;
    else if (slot.labels.every(({mentions, isAverage}) => mentions.length === 0 && !isAverage))
      slot.doubt = "its labels name nothing in the project";
    else if (slot.allowed.size === 0) slot.doubt = "the project has no estimate with these labels";
    else if (!chosen) {
      slot.candidates = liked.length > 1 ? liked : slot.place > 0 ? [] : [...slot.allowed.keys()];
      slot.doubt = "its labels and caption do not say enough to choose an estimate";
    } else {
      slot.candidates = [chosen];
      const rival = byColumn
        ? undefined
        : [...slot.allowed].find(
            ([one, near]) =>
              near === 2 &&
              isPlain(one) &&
              one.reading !== chosen.reading &&
              slot.labels.every(({mentions}) => !mentions.some((name) => hasKey(name, "measure"))) &&
              chosen === sole &&
              !elected(slot, places.get(slot.place)),
          );
      if (unclear) slot.doubt = `${quoted(unclear.text)} has words that the project does not know`;
      else if (isPartial) slot.doubt = "the caption leaves some data out";
      else if (rival) slot.doubt = "the labels also allow an estimate that it agrees with";
    }
  }
  settleScale(slots, title);
  excuseAverages(slots, rows, columns);
  addMissingStars(slots, legend);
  return [...slots, ...loose];
}

/** A bare Δ is the change of the nearest column to its left that has one. */
function ofNeighbour(candidates: Candidate[], {column}: Slot, row: readonly Slot[]): Candidate[] {
  if (candidates.length < 2) return candidates;
  const changeOf = ({labels}: Slot): Candidate[] => {
    const levels = labels.flatMap(({isRow, mentions}) => (isRow ? [] : mentions.flatMap(({meanings}) => meanings)));
    return candidates.filter(({estimate: {by}}) =>
      levels.some(({key, value}) => key === by.contrast && by[key] === value),
    );
  };
  const nearest = row.findLast((other) => other.column < column && changeOf(other).length > 0);
  return nearest ? changeOf(nearest) : candidates;
}

const isUnknown = ({strange, mentions, isAverage}: Label): boolean =>
  strange.length > 0 && mentions.length === 0 && !isAverage;

/** Whether the text says what was measured. Without that, a table of costs would pass for a stale table of scores. */
const isNamed = (one: Candidate): boolean =>
  one.used.some(
    (name) => hasKey(name, "outcome") || (hasKey(name, "measure") && (!isPlain(one) || !one.estimate.by.outcome)),
  );

/** Of two levels of one factor, as in a table of every pair, the second is the baseline. */
function withBaselines(mentions: Mention[]): Mention[] {
  const keys = ({meanings}: Mention): string => String(meanings.map(({key}) => key));
  return mentions.map((one, index) => {
    const isSecond = mentions
      .slice(0, index)
      .some((other) => !other.isBaseline && keys(other) === keys(one) && other.meanings !== one.meanings);
    return isSecond && !hasKey(one, "measure") && !hasKey(one, "outcome") ? {...one, isBaseline: true} : one;
  });
}

/** An interval, a test or a count in a cell of its own joins the value to its left, or above it. */
function slotsOf(cells: BodyCell[], names: Names, legend: string): {slots: Slot[]; loose: Link[]} {
  const [slots, loose]: [Slot[], Link[]] = [[], []];
  const [inRow, inColumn] = [new Map<number, Slot>(), new Map<number, Slot>()];
  const early: {row: number; phrase: Phrase}[] = [];
  for (const {runs, row, column, labels} of cells) {
    const {role, isRow} = labels.findLast((one) => one.role) ?? {};
    const phrases = phrasesOf(runs, [], role === "interval" ? "interval" : "cell");
    for (const [place, phrase] of phrases.entries()) {
      const value = valueIn(phrase);
      if (value && role && role !== "spread" && role !== "interval") value.part = role;
      const upper = inColumn.get(column);
      const isBelow = isRow || (!role && upper?.row === row - 1 && labels.every((one) => upper.labels.includes(one)));
      const owner = isBelow ? upper : inRow.get(row);
      if (value && !role && !isBelow) {
        const own = labels.map((one) => partOf(one, place, phrases.length, names));
        slots.push({phrase, value, row, column, place, labels: own, legend, candidates: [], allowed: new Map()});
        if (place === 0) [inRow.set(row, slots[slots.length - 1]), inColumn.set(column, slots[slots.length - 1])];
      } else if (value && !role && upper) {
        slots.push({...upper, phrase, value, place: phrases.length + place, allowed: new Map()});
      } else if (valueIn(phrase)) loose.push({phrase, candidates: [], legend});
      else if (owner) owner.phrase.push(...phrase);
      else early.push({row, phrase});
    }
  }
  const firsts = groupBy(slots, ({row}) => row);
  for (const {row, phrase} of early) {
    if (firsts.has(row)) firsts.get(row)?.[0].phrase.push(...phrase);
    else loose.push({phrase, candidates: [], legend});
  }
  return {slots, loose};
}

/** Under "Neutral / Doubt", the cell "61 / 55" has one value for each. */
function partOf(label: Label, place: number, count: number, names: Names): Label {
  const parts = label.text.split("/");
  return count > 1 && parts.length === count && !label.isRow ? labelOf(parts[place], false, names) : label;
}

/** Until the scale is settled, a bare number may be a share or a percentage. */
function closeness(one: Candidate, slot: Slot): number {
  const {value, lo, hi} = one.estimate;
  const scales =
    one.measure.unit === "number" && !slot.labels.some(({text}) => text.includes("%")) ? [false] : [true, false];
  // A single digit agrees too easily to count for much.
  if (scales.some((isPercent) => agrees(one, {...slot, isPercent})))
    return slot.value.digits > 0 || Math.abs(slot.value.amount) > 9 ? 2 : 1;
  if (value === null || lo === null || hi === null) return 0;
  const middle = ((lo + hi) / 2) * one.sign * (one.measure.signed ? (slot.direction ?? 1) : 1);
  return Number(
    scales.some((isPercent) => roundsTo(middle, scaled(slot.value, {...slot, isPercent}), one.measure, (hi - lo) / 2)),
  );
}

function votesOf(slots: readonly Slot[]): Votes {
  const tallies: Votes["tallies"] = new Map();
  for (const [{reading}, near] of slots.flatMap(({allowed}) => [...allowed])) {
    const tally = getOrAdd(tallies, reading, () => ({exact: 0, near: 0}));
    tally.exact += Number(near === 2);
    tally.near += Number(near > 0);
  }
  return {size: slots.filter(({allowed}) => allowed.size > 0).length, tallies};
}

/**
 * Where labels allow several readings, the other cells choose: more than half of them agree with one, or nearly all
 * lie within its intervals, as a stale table's do. The cell's own value has no vote.
 */
function winner({allowed}: Slot, {size, tallies}: Votes): Candidate | undefined {
  const scored = [...allowed].flatMap(([candidate, own]) => {
    const tally = tallies.get(candidate.reading) ?? {exact: 0, near: 0};
    const [exact, near] = [tally.exact - Number(own === 2), tally.near - Number(own > 0)];
    if (exact >= 2 && 2 * exact > size - 1) return {candidate, score: size + exact};
    return near >= 4 && near >= 0.8 * (size - 1) && isPlain(candidate) && !candidate.measure.signed
      ? {candidate, score: near}
      : [];
  });
  const best = Math.max(...scored.map(({score}) => score));
  const leading = scored.flatMap(({candidate, score}) => (score === best ? candidate : []));
  return likeliest(preferring(leading, isNamed))[0];
}

/** Bare numbers of one unit are percentages if the labels say so, or if their size or their digits do. */
function settleScale(slots: readonly Slot[], title: string): void {
  const linked = slots.filter(({candidates}) => candidates.length === 1);
  for (const [unit, group] of groupBy(linked, ({candidates: [{measure}]}) => measure.unit)) {
    const most = (test: (value: Numeral) => boolean): boolean =>
      2 * group.filter(({value}) => test(value)).length > group.length;
    const isPercent = most(({amount}) => Math.abs(amount) > 1) || most(({digits}) => digits < 2);
    for (const slot of group) {
      const isSaid = /%(?! ?(CI|conf|interval))|\b(pp|points|percent)/.test(
        slot.labels.map(({text}) => text).join(" ") + (unit === "number" ? "" : title),
      );
      slot.isPercent = isSaid || (unit !== "number" && isPercent);
    }
  }
}

/** An author may average the cells that are shown, where Recount pools all the items. */
function excuseAverages(slots: readonly Slot[], rows: Map<string, Slot[]>, columns: Map<string, Slot[]>): void {
  for (const slot of slots) {
    const [own] = slot.candidates;
    const label = slot.labels.findLast(({isAverage}) => isAverage);
    if (!label || slot.candidates.length !== 1) continue;
    const line = (
      label.isRow ? columns.get(`${slot.column} ${slot.place}`) : rows.get(`${slot.row} ${slot.place}`)
    ) as Slot[];
    const parts = line
      .flatMap((other) => (other !== slot && other.candidates.length === 1 ? other.candidates[0].estimate : []))
      .filter(
        ({measure, by}) =>
          measure === own.estimate.measure &&
          Object.entries(own.estimate.by).every(([key, value]) => by[key] === value),
      );
    const mean = parts.reduce((total, {value}) => total + (value ?? Number.NaN), 0) / parts.length;
    if (agrees({...own, estimate: {...own.estimate, value: mean}}, slot))
      slot.doubt = "it is the plain mean of the cells shown, which is not how Recount averages them";
  }
}

/** Where a legend explains the stars, a cell that has none says that its test is not significant. */
function addMissingStars(slots: readonly Slot[], legend: string): void {
  const isStarred = ({phrase}: Slot): boolean => phrase.some(({part}) => part === "stars");
  const linked = slots.filter(({candidates}) => candidates.length === 1);
  const kindOf = ({candidates: [{estimate}]}: Slot): string => `${estimate.measure} ${estimate.by.outcome}`;
  const kinds = new Set(linked.filter(isStarred).map(kindOf));
  if (starLevelsOf(legend).length === 0) return;
  for (const slot of linked) {
    if (isStarred(slot) || !kinds.has(kindOf(slot)) || !testOf(slot)) continue;
    slot.phrase.push({...slot.value, part: "stars", amount: 0, text: "", start: slot.value.end});
  }
}
