import {countBy} from "../stats/vectors.js";
import {headerWords, isIndexHeader} from "../tables/header-words.js";
import type {Cell} from "../tables/raw-table.js";
import {FILE_NAME} from "../tables/rearrange.js";
import type {Columns} from "./columns.js";
import {headersWith, type Role, type Roles} from "./roles.js";
import {movedRows} from "./row-checks.js";

/** What people call a column of each role, likeliest first. A name is a hint, which the values must bear out. */
const NAMES: Partial<Record<Role, string>> = {
  item: "item item_id doc_id question_id qid sample_id problem_id task_id prompt_id example_id stimulus_id id idx question problem stimulus",
  factor:
    "arm model llm system variant condition treatment method strategy template persona provider engine shots temperature",
  outcome: "score correct acc accuracy pass passed success match f1 rating grade reward win result value",
  breakdown: "task dataset data_set benchmark suite subset subject topic category domain split",
  cluster: "cluster group passage scenario context article story document",
  repeat: "sample epoch repeat repetition replicate rep seed trial attempt run",
  metric: "metric",
  input: "input question prompt problem",
  reply: "reply response output completion generation",
  answer: "answer prediction predicted pred",
  target: "target gold expected ground_truth reference correct_answer gold_answer answer_key label",
};
/** In a log, these describe one sample or one file. */
const OF_A_SAMPLE = /^(log|scorer|error|answer|explanation|reason|choices|loglikelihoods)$|^(scores|doc|vars)\./;

const MOST_COLUMNS = 300;
const MOST_LEVELS = 200;
const MOST_PROPOSED = 3;
/** With fewer kinds than this, a column that groups items is a breakdown. As clusters, they could show nothing. */
const FEWEST_CLUSTERS = 10;
const FEWEST_ITEMS_OF_A_KIND = 5;
/** A column that has no telling name is a factor if items have this share of its levels. */
const CROSSED = 0.9;

class Proposal {
  readonly roles: Roles = new Map();
  private readonly headers: string[];

  constructor(
    private readonly columns: Columns,
    private readonly isLog: boolean,
  ) {
    const isCandidate = (header: string): boolean => !isIndexHeader(header) && !(isLog && OF_A_SAMPLE.test(header));
    const all = [...columns.table.columns.keys()].filter((header, at) => at < MOST_COLUMNS || header === FILE_NAME);
    this.headers = all.filter(
      (header) => isCandidate(header) && columns.of(header).values.some((cell) => cell !== null && cell !== ""),
    );
  }

  make(): Roles {
    const {columns} = this;
    const isLevels = (header: string): boolean => this.isLevels(header);
    this.give("target", this.named("target")[0]);
    this.give("reply", this.named("reply")[0]);
    this.give("metric", this.isLog ? "scorer" : this.named("metric").find(isLevels));
    this.give("item", this.named("item").find((header) => this.isId(header)) ?? this.idByValues());
    this.give(
      "input",
      this.named("input").find((header) => !columns.holdsScores(header) && !this.isCrossedWithItems(header)),
    );
    this.give("breakdown", ...this.named("breakdown").filter(isLevels).slice(0, 1));
    const scored = (this.isLog ? ["score"] : this.named("outcome", true)).filter(
      (header) => this.isLog || columns.holdsScores(header),
    );
    this.give("outcome", ...scored.slice(0, MOST_PROPOSED));
    if (scored.length === 0 && this.having("target").length > 0) this.give("answer", this.named("answer")[0]);
    this.findFactors();
    this.mendShuffledIds();
    this.findOutcomes();
    this.findGroups();
    if (this.having("factor", "level").length === 0) this.give("factor", this.named("factor")[0] ?? FILE_NAME);
    return this.roles;
  }

  private give(role: Role, ...headers: (string | undefined)[]): void {
    for (const header of headers) if (header !== undefined) this.roles.set(header, role);
  }

  private having(...roles: Role[]): string[] {
    return headersWith(this.roles, ...roles);
  }

  private free(): string[] {
    return this.headers.filter((header) => !this.roles.has(header));
  }

  /** `Model name` and `metadata.subject_id` count as `model` and `subject`. With `inPart`, so does `judge_score` as `score`. */
  private named(role: Role, inPart = false): string[] {
    const names = (NAMES[role] as string).split(" ").map((name) => `_${name}_`);
    const wordsOf = (header: string): string => headerWords(header.replace(/^.*\./, ""));
    const isCalled = (header: string, name: string): boolean =>
      ["", "id_", "name_"].some((end) => wordsOf(header) === name + end);
    const whole = names.flatMap((name) => this.free().filter((header) => isCalled(header, name)));
    const partial = inPart
      ? names.flatMap((name) => this.free().filter((header) => wordsOf(header).includes(name)))
      : [];
    return [...new Set([...whole, ...partial])];
  }

  private isLevels(header: string): boolean {
    const count = this.columns.count(header);
    return count > 1 && count <= MOST_LEVELS && this.columns.isComplete(header);
  }

  /** In a table with a row for each model's answer, a column that numbers the rows pairs nothing. */
  private isId(header: string): boolean {
    const {columns} = this;
    const isLong = this.named("factor").some((factor) => this.isLevels(factor));
    return columns.isComplete(header) && (!isLong || columns.count(header) < columns.table.rowCount);
  }

  /** The column with the most values, of those whose values each occur about equally often. */
  private idByValues(): string | undefined {
    const {columns} = this;
    const isEven = (header: string): boolean => {
      const {codes, count, values} = columns.of(header);
      const sizes = countBy(codes, count);
      const usual = sizes.toSorted()[count >> 1];
      const isFraction = (cell: Cell): boolean => /^\s*-?\d*[.,]\d+(e-?\d+)?\s*%?$/i.test(String(cell));
      return 2 * sizes.filter((size) => size === usual).length > count && !values.some(isFraction);
    };
    const others = [...this.named("factor"), ...this.named("outcome", true), FILE_NAME];
    const candidates = this.free().filter((header) => !others.includes(header) && this.isId(header));
    const recurs = (header: string): number => Number(2 * columns.count(header) <= columns.table.rowCount);
    const ranked = candidates
      .filter(isEven)
      .sort((a, b) => recurs(b) - recurs(a) || columns.count(b) - columns.count(a));
    const isWide =
      this.named("factor").length === 0 &&
      this.free().every((header) => header === candidates[0] || header === FILE_NAME || columns.holdsScores(header));
    return (
      (isWide && columns.count(candidates[0] ?? FILE_NAME) === columns.table.rowCount ? candidates[0] : ranked[0]) ??
      candidates[0]
    );
  }

  private isCrossedWithItems(header: string, key = this.having("item")): boolean {
    const {columns} = this;
    return (
      this.isLevels(header) && columns.count(...key, header) >= CROSSED * columns.count(...key) * columns.count(header)
    );
  }

  /** A factor tells apart rows that all the columns so far leave alike. */
  private findFactors(): void {
    const {columns} = this;
    const key = (): string[] => this.having("item", "breakdown", "metric", "factor", "repeat");
    const splits = (header: string): boolean => this.isLevels(header) && !columns.follows(header, key());
    for (const header of this.named("factor")) if (splits(header)) this.give("factor", header);
    const repeat = this.named("repeat").filter((header) => !this.isLog || header === "sample");
    this.give(
      "repeat",
      repeat.find((header) => columns.isComplete(header) && !columns.follows(header, key())),
    );
    const last = [FILE_NAME, "run"];
    const rank = (header: string): number =>
      last.includes(header) ? 3 - last.indexOf(header) : Number(columns.holdsScores(header));
    for (const header of this.free().sort((a, b) => rank(a) - rank(b))) {
      if (columns.count(...key()) === columns.table.rowCount) break;
      if (!splits(header)) continue;
      const isOfFiles = columns.follows(header, [FILE_NAME]);
      const completesKey = !columns.holdsScores(header) && columns.count(...key(), header) === columns.table.rowCount;
      if (this.restartsIds(header)) this.give("breakdown", header);
      else if (isOfFiles || completesKey || this.isCrossedWithItems(header, key())) this.give("factor", header);
    }
    this.keepGridWhole();
  }

  /** Runs or files that are no full grid of their settings are compared as they are. */
  private keepGridWhole(): void {
    const {columns} = this;
    const [factors, run] = [this.having("factor"), this.isLog ? "run" : FILE_NAME];
    const isGrid = columns.count(...factors) === factors.reduce((cells, header) => cells * columns.count(header), 1);
    if (isGrid || !(this.isLog || factors.includes(run))) return;
    for (const header of factors) if (columns.follows(header, [run])) this.roles.delete(header);
    this.give("factor", run);
  }

  /** Whether one id has another right answer at each of this column's levels, as when each data set counts from 1. */
  private restartsIds(header: string): boolean {
    const [target] = this.having("target");
    const item = this.having("item", "breakdown");
    return (
      target !== undefined && !this.columns.follows(target, item) && this.columns.follows(target, [...item, header])
    );
  }

  private mendShuffledIds(): void {
    const {columns} = this;
    const [input] = this.having("input");
    if (input === undefined) return;
    const [items, cells] = [this.having("item", "breakdown"), this.having("factor")].map((headers) =>
      columns.classes(headers),
    );
    if (movedRows(items, cells, columns.table.columns.get(input) ?? []).length === 0) return;
    for (const header of this.having("item")) this.roles.delete(header);
    this.give("item", input);
  }

  /** Numbers that differ from answer to answer or, where nothing else is compared, one column for each model. */
  private findOutcomes(): void {
    if (this.isLog) return;
    const {columns} = this;
    const item = this.having("item", "breakdown");
    const hasFactor = this.having("factor").length > 0;
    const labels = [...this.named("cluster"), ...this.named("factor"), ...this.named("repeat"), ...this.named("item")];
    const numeric = this.free().filter((header) => columns.holdsScores(header) && !labels.includes(header));
    const outcomes = this.having("outcome");
    if (
      !hasFactor &&
      this.named("factor").length === 0 &&
      outcomes.length !== 1 &&
      numeric.length + outcomes.length > 1
    ) {
      this.give(
        "level",
        ...this.named("outcome", true).filter((header) => numeric.includes(header)),
        ...(outcomes.length > 0 ? outcomes : numeric),
      );
    } else if (this.having("outcome", "answer").length === 0) {
      const measured = numeric.filter(
        (header) => !hasFactor || !(columns.follows(header, item) || columns.follows(header, this.having("factor"))),
      );
      this.give("outcome", ...measured.slice(0, MOST_PROPOSED));
    }
  }

  /** Columns that describe an item: a few kinds are a breakdown, and many small groups are clusters. */
  private findGroups(): void {
    const {columns} = this;
    const item = this.having("item", "breakdown");
    const items = columns.count(...item);
    const describes = (header: string): boolean =>
      columns.count(header) > 1 && columns.count(header) < items && columns.follows(header, item);
    const isMany = (header: string): boolean =>
      columns.count(...this.having("breakdown"), header) >= FEWEST_CLUSTERS &&
      columns.count(...this.having("breakdown"), header) < items;
    this.give(
      "cluster",
      this.named("cluster").find((header) => describes(header) && isMany(header)),
    );
    const hinted = [...this.named("breakdown"), ...this.named("cluster")];
    for (const header of new Set([...hinted, ...this.free()])) {
      const breakdowns = this.having("breakdown");
      if (breakdowns.length >= MOST_PROPOSED || header === FILE_NAME || !this.isLevels(header) || !describes(header))
        continue;
      const isFew =
        columns.count(header) < 2 * FEWEST_CLUSTERS && columns.count(header) * FEWEST_ITEMS_OF_A_KIND <= items;
      const isNew = !breakdowns.some((other) => columns.follows(header, [other]));
      if (isNew && (hinted.includes(header) || (isFew && !columns.holdsScores(header)))) this.give("breakdown", header);
    }
  }
}

/** Reads each column's role from its values, and from its name where those leave it open. The table has `filename`. */
export function proposeRoles(columns: Columns, isLog: boolean): Roles {
  return new Proposal(columns, isLog).make();
}
