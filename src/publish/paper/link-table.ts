import {groupBy} from "../../study/group.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {quoted} from "../../tables/input-error.js";
import {type Candidate, type Catalogue, isCalled, isPlain, likeliest, preferring} from "./catalogue.js";
import {isUnknown, type Label, readTable} from "./labels.js";
import {type Table, textOf} from "./manuscript.js";
import {baselinesIn, hasKey, type Mention} from "./names.js";
import {hasSign, type Numeral} from "./numbers.js";
import {type Slot, slotsOf} from "./slots.js";
import {agrees, type Link, starLevelsOf, testOf} from "./verdict.js";
import {closeness, isNamed, type Votes, votesOf, winner} from "./votes.js";

const LEFT_OUT = /\b(without|except|excluding|other than|not)\b[^.,;]{0,15}$/i;
const FALL = /\b(drop|decrease|decline|reduction|loss|degradation)(e?s)?\b/i;

/** What leads up to a table: its section's heading, and the last sentence before it. */
export interface Surroundings {
  heading: string;
  previous: string;
}

/** Links each value in a table's body by its row, its column and the caption. */
export function linkTable(table: Table, around: Surroundings, catalogue: Catalogue): Link[] {
  const {cells, heading} = readTable(table, catalogue.names);
  const caption = textOf(table.caption).replace(/^Table\b[^.:]{0,8}[.:]/, "");
  const title = `${heading}. ${caption ? caption.split(/(?<!\bvs)\.\s+(?=[\p{Lu}*])/u)[0] : around.heading}`;
  const labels = new Set(cells.flatMap(({labels}) => labels.map(({text}) => text)));
  const legend = [heading, caption, textOf(table.notes), ...labels].join(" ");
  const {slots, loose} = slotsOf(cells, catalogue.names, legend);
  const more = [`${heading}. ${caption}`, `${title}. ${around.heading}. ${caption ? "" : around.previous}`];
  const linker = new TableLinker(slots, title, more, catalogue);
  const liked = [...linker.columns.values()].flatMap((column) =>
    column.map((slot) => ({slot, liked: linker.allow(slot, column)})),
  );
  for (const one of liked) linker.choose(one.slot, one.liked);
  const baselines = baselinesIn(catalogue.names.find(legend));
  for (const slot of slots) slot.baselines = baselines;
  settleScale(slots, title);
  excuseAverages(slots, linker.rows, linker.columns);
  addMissingStars(slots, legend);
  return [...slots, ...loose];
}

class TableLinker {
  readonly columns: Map<string, Slot[]>;
  readonly rows: Map<string, Slot[]>;
  private readonly places: Map<number, Slot[]>;
  private readonly under = new Map<Label, Slot[]>();
  private readonly votes = new Map<Slot[], Votes>();
  /** The keys that the columns vary, and those that the rows do. */
  private readonly axes: string[][];
  /** The names in the caption's first sentence, and then those of each wider reading that adds any. */
  private readonly contexts: Mention[][];
  private readonly isPartial: boolean;

  constructor(
    slots: Slot[],
    private readonly title: string,
    more: string[],
    private readonly catalogue: Catalogue,
  ) {
    this.columns = groupBy(slots, ({column, place}) => `${column} ${place}`);
    this.rows = groupBy(slots, ({row, place}) => `${row} ${place}`);
    this.places = groupBy(slots, ({place}) => place);
    for (const slot of slots) for (const label of slot.labels) getOrAdd(this.under, label, () => []).push(slot);
    this.axes = [false, true].map((isRow) => {
      const mentions = [...this.under.keys()].flatMap((one) => (one.isRow === isRow ? one.mentions : []));
      return [...new Set(mentions.flatMap((one) => (one.isBaseline ? [] : one.meanings.map(({key}) => key))))];
    });
    const isOutcome = (one: Mention): boolean => hasKey(one, "outcome");
    // What the rows and columns vary, the caption cannot fix.
    const isFree = (one: Mention): boolean =>
      one.isBaseline || hasKey(one, "measure") || isOutcome(one) || !this.axes.flat().some((key) => hasKey(one, key));
    const [first, ...wider] = [title, ...more].map((text) => catalogue.names.find(text).filter(isFree));
    this.isPartial = first.some(({start}) => LEFT_OUT.test(title.slice(0, start)));
    const outcomes = first.some(isOutcome)
      ? []
      : (wider.find((names) => names.some(isOutcome))?.filter(isOutcome) ?? []);
    const baselines = first.some(({isBaseline}) => isBaseline) ? [] : wider[0].filter(({isBaseline}) => isBaseline);
    const own = [...first, ...outcomes, ...baselines];
    this.contexts = this.isPartial
      ? [own.filter(isOutcome)]
      : [own, ...wider.filter(({length}) => length > own.length)];
  }

  /** Finds all that a value's labels allow, and gives those of them that the labels favour. */
  allow(slot: Slot, column: Slot[]): Candidate[] {
    const required = withBaselines(slot.labels.flatMap(({mentions}) => mentions));
    const averaged = this.axes.flatMap((keys, axis) =>
      slot.labels.some(({isRow, isAverage}) => isAverage && Number(isRow) === axis)
        ? keys.filter((key) => key !== "outcome" && !required.some((one) => hasKey(one, key)))
        : [],
    );
    const [own, ...wider] = this.contexts.map((names) =>
      this.catalogue
        .find(required, names)
        .filter(({estimate}) => averaged.every((key) => estimate.by[key] === undefined)),
    );
    const isFall = FALL.test(`${this.title} ${slot.labels.map(({text}) => text)}`);
    const negatives = column.filter(({value}) => value.amount < 0).length;
    const isSize = isFall && !column.some(({value}) => value.hasPlus) && 2 * negatives < column.length;
    slot.direction = isSize ? -1 : 1;
    const distinct = [...groupBy([own, ...wider].flat(), ({estimate}) => estimate).values()];
    slot.allowed = new Map(distinct.map(([one]) => [one, closeness(one, slot)]));

    const isSigned = column.some(({value}) => hasSign(value));
    const isChange = isSigned || required.some(({isBaseline}) => isBaseline);
    // A second number in a cell may be anything, unless it has a sign or a label of its own.
    if (slot.place > 0 && !isSigned && !slot.labels.some(({isPart}) => isPart)) return [];
    const named = own.filter(
      (one) => isPlain(one) || isCalled(one) || (averaged.length > 0 && /\baverage$/.test(one.measure.label)),
    );
    const formed = preferring(named, ({measure}) => Boolean(measure.signed) === isChange);
    const likely = likeliest(preferring(formed, (one) => !isPlain(one)));
    return ofNeighbour(likely, slot, this.rows.get(`${slot.row} 0`) ?? []);
  }

  choose(slot: Slot, liked: Candidate[]): void {
    const {labels, allowed, column, row, place} = slot;
    const unknown = [true, false]
      .map((isRow) => labels.findLast((one) => one.isRow === isRow))
      .find((one) => one && isUnknown(one));
    if (unknown) slot.doubt = `${quoted(unknown.text)} names nothing in the project`;
    else if (labels.every(({mentions, isAverage}) => mentions.length === 0 && !isAverage))
      slot.doubt = "its labels name nothing in the project";
    else if (allowed.size === 0) slot.doubt = "the project has no estimate with these labels";
    if (slot.doubt) return;

    const [inColumn, inRow, inTable] = [
      this.columns.get(`${column} ${place}`),
      this.rows.get(`${row} ${place}`),
      this.places.get(place),
    ].map((peers) => this.elected(slot, peers));
    const isSaid = liked.length === 1 && (isNamed(liked[0]) || !isPlain(liked[0]));
    const chosen = inColumn ?? (isSaid ? liked[0] : (inRow ?? inTable));
    if (!chosen) {
      slot.candidates = liked.length > 1 ? liked : place > 0 ? [] : [...allowed.keys()];
      slot.doubt = "its labels and caption do not say enough to choose an estimate";
      return;
    }
    slot.candidates = [chosen];
    if (!isPlain(chosen)) slot.direction = 1;
    const unclear = labels.find((one) => one.strange.length > 0 && !this.elected(slot, this.under.get(one)));
    const isAlone = ![inColumn, inRow, inTable].includes(chosen);
    if (unclear) slot.doubt = `${quoted(unclear.text)} has words that the project does not know`;
    else if (this.isPartial) slot.doubt = "the caption leaves some data out";
    else if (
      isAlone &&
      [...allowed].some(([one, near]) => near === 2 && one !== chosen && (one === inRow || one === inTable))
    )
      slot.doubt = "the rest of the table agrees with another estimate than its caption names";
  }

  private elected(slot: Slot, peers: Slot[] = []): Candidate | undefined {
    const votes = getOrAdd(this.votes, peers, () => votesOf(peers));
    return winner(slot, votes);
  }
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
