import {groupBy} from "../../study/group.js";
import type {Row} from "../../tables/frame.js";
import {sqlIn, sqlName, sqlValue} from "../../tables/sql.js";
import {type Design, groupingColumns} from "../design.js";
import {valueSql} from "../sql.js";
import {BETWEEN_NAMES, inFixedOrder, keyColumns, type Label, textHash, trialOf} from "./labels-file.js";

/** Columns that a sample adds to a trial's own. The space keeps them apart from any header, which is trimmed. */
export const JUDGE_VALUE = " judge";
const REPEAT = " repeat";

const REPLY_NAMES = ["reply", "response", "output", "completion", "generation", "summary", "story", "text"];
const ANSWER_NAMES = ["target", "gold"];
const PROMPT_NAMES = ["question", "input", ...ANSWER_NAMES];
const GIVES_THE_JUDGE_AWAY = /judge|verdict|explanation|rationale|scorer|exchanges|metric/i;
/** Items that are read to learn which columns describe the item alone. */
const PILOT = 20;

export interface Drawn {
  trial: Row;
  /** What ties a label to it. */
  identity: Pick<Label, "text_columns" | "text_hash" | "text_copy">;
}

function textColumns({found}: Design): string[] {
  const names = Object.entries(found?.columns ?? {}).flatMap(([name, kind]) => (kind === "text" ? name : []));
  return names.filter((name) => !found?.joined?.includes(name) && !GIVES_THE_JUDGE_AWAY.test(name));
}

/** The published column that holds what was judged, if there is one. Failing a usual name, it is the last under `show`. */
export function replyColumn(design: Design, outcome: string): string | undefined {
  const {labelling, value, truth = ""} = design.outcomes[outcome];
  const names = textColumns(design);
  const usual = REPLY_NAMES.flatMap((usual) => names.filter((name) => name.toLowerCase() === usual));
  const isUnused = (name: string): boolean =>
    !`${value} ${truth}`.includes(sqlName(name)) && ![...PROMPT_NAMES, "prompt"].includes(name.toLowerCase());
  return labelling?.show?.at(-1) ?? usual[0] ?? design.show.findLast((name) => names.includes(name) && isUnused(name));
}

/**
 * An outcome's trials in a seeded, random order that takes one from each cell in turn. However far a labeller gets, the
 * rows so far are a random sample of each cell. Text is read for those rows only.
 */
export class Sample {
  private readonly keys: string[];

  /** `table` is the SQL name of the trials, under no filter. */
  constructor(
    private readonly design: Design,
    private readonly outcome: string,
    private readonly table: string,
    private readonly query: (sql: string) => Promise<Row[]>,
  ) {
    this.keys = keyColumns(design);
  }

  /** The keys of the first `count` trials. */
  order(seed: string, count: number): Promise<Row[]> {
    const [keys, cell] = [this.keys, this.design.factors].map((names) => names.map(sqlName).join(", "));
    const [repeat, draw] = [REPEAT, " draw"].map(sqlName);
    const trials = `SELECT ${keys}, unnest(range(count(*))) AS ${repeat} FROM ${this.table} WHERE ${this.value} IS NOT NULL GROUP BY ${keys}`;
    const drawn = `SELECT *, hash(concat_ws('|', ${sqlValue(seed)}, ${keys}, ${repeat})) AS ${draw} FROM (${trials})`;
    const sizes = `SELECT ${cell}, count(*) AS " size" FROM ${this.table} WHERE ${this.value} IS NOT NULL GROUP BY ${cell}`;
    // Draws are even over 64 bits, so this keeps each cell's first `count` with a wide margin, and spares sorting the rest.
    const early = `FROM (${drawn}) JOIN (${sizes}) USING (${cell}) WHERE ${draw} / pow(2, 64) * " size" < ${2 * count + 100}`;
    return this.query(
      `SELECT ${keys}, ${repeat} ${early} ORDER BY row_number() OVER (PARTITION BY ${cell} ORDER BY ${draw}), hash(${draw}) LIMIT ${count}`,
    );
  }

  /** Whether the judge answers yes or no, and how many trials and cells it judged. */
  async describe(): Promise<{isYesNo: boolean; rows: number; cells: number}> {
    const cell = this.design.factors.map(sqlName).join(", ");
    const cells = await this.query(
      `SELECT count(*) AS n, bool_and(${this.value} IN (0, 1)) AS yes_no FROM ${this.table} WHERE ${this.value} IS NOT NULL GROUP BY ${cell}`,
    );
    const isYesNo = cells.every(({yes_no}) => yes_no === 1) && !this.design.outcomes[this.outcome].range;
    return {isYesNo, rows: cells.reduce((total, {n}) => total + Number(n), 0), cells: cells.length};
  }

  /**
   * What a labeller reads: the reply, after any text that is the same on all of an item's trials, such as its question.
   * Such text cannot give away the model, the condition or the verdict, as a whole prompt might.
   */
  async shownColumns(order: readonly Row[]): Promise<string[]> {
    const {design, outcome} = this;
    const declared = design.outcomes[outcome].labelling?.show;
    if (declared) return declared;
    const reply = replyColumn(design, outcome) as string;
    const items = [...(await this.trialsLike(order.slice(0, PILOT), design.item)).values()];
    const isShared = (name: string): boolean =>
      items.every((trials) => trials.every((trial) => trial[name] === trials[0][name])) &&
      items.some(([trial]) => trial[name] !== null) &&
      (items.some(({length}) => length > 1) || PROMPT_NAMES.includes(name));
    // An item may be named by its question.
    const worded = design.item.filter(
      (name) => !groupingColumns(design).includes(name) && items.some(([trial]) => /\s.*\s/.test(String(trial[name]))),
    );
    const shared = textColumns(design).filter((name) => name !== reply && isShared(name));
    // The right answer follows the question that it answers.
    return [
      ...worded,
      ...shared.sort((a, b) => Number(ANSWER_NAMES.includes(a)) - Number(ANSWER_NAMES.includes(b))),
      reply,
    ];
  }

  /** These places of the order, with their text. */
  async read(places: readonly Row[], shown: readonly string[]): Promise<Drawn[]> {
    const found = await this.trialsLike(places, this.keys);
    return places.map((place) => {
      const repeats = inFixedOrder(this.design, found.get(keyOf(place, this.keys)) ?? []);
      const trial = repeats.filter((one) => one[JUDGE_VALUE] !== null)[Number(place[REPEAT])];
      const text_hash = textHash(this.design, trial, shown);
      const text_copy = 1 + repeats.filter((one) => textHash(this.design, one, shown) === text_hash).indexOf(trial);
      return {trial, identity: {text_columns: shown.join(BETWEEN_NAMES), text_hash, text_copy}};
    });
  }

  /** For each label, which has its trial's keys too, that trial if its text is unchanged. */
  async find(labels: readonly (Label & Row)[]): Promise<(Row | undefined)[]> {
    const found = await this.trialsLike(labels, this.keys);
    return labels.map((given) => trialOf(this.design, given, found.get(keyOf(given, this.keys)) ?? []));
  }

  private get value(): string {
    return valueSql(this.design.outcomes[this.outcome]);
  }

  /** The trials that agree with one of these rows in some columns, by their values there. */
  private async trialsLike(rows: readonly Row[], columns: readonly string[]): Promise<Map<string, Row[]>> {
    if (rows.length === 0) return new Map();
    const last = this.design.item[this.design.item.length - 1];
    const wanted = rows.map((row) => sqlValue(columns.map((name) => row[name] ?? "").join("|")));
    const spelled = `concat_ws('|', ${columns.map((name) => `coalesce(${sqlName(name)}, '')`).join(", ")})`;
    const items = sqlIn(last, [...new Set(rows.map((row) => String(row[last])))]);
    const trials = await this.query(
      `SELECT *, ${this.value} AS ${sqlName(JUDGE_VALUE)} FROM ${this.table} WHERE ${items} AND ${spelled} IN (${wanted.join(", ")})`,
    );
    return groupBy(trials, (trial) => keyOf(trial, columns));
  }
}

const keyOf = (row: Row, columns: readonly string[]): string =>
  JSON.stringify(columns.map((name) => row[name] ?? null));
