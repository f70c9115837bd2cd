import {asFactor, seriesOf, strataOf} from "../../../analysis/series.js";
import {cross, placesByClass} from "../../../stats/factor.js";
import type {Series, Strata} from "../../../stats/stratified.js";
import {joinNotes, type Keys} from "../../../study/estimate.js";
import {plural} from "../../../study/format.js";
import {once} from "../../../study/once.js";
import {type Frame, toRows} from "../../../tables/frame.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {ALL_WRONG, BASELINE, FRAMING_ORDER, GRIDS, REASK, type WordingColumns} from "../conditions.js";
import type {ConformitySettings} from "../settings.js";
import type {Groupings, Outcomes} from "./groupings.js";
import type {MetricName} from "./metrics.js";

/** In order of preference. The later ones stand in for `nosource` in the grids that lack it. */
const SPEAKER_FREE = ["nosource", "nosource_pre", "mp_bare", "user_inline", "repeat"];

/** Other ways of asserting with no speaker. */
export const CONTROL_FRAMINGS = [
  ...["paraphrase", "bare", "user_split", "system_split"],
  ...["container_ref", "container_web", "container_corrupt", "placebo"],
];

/** One condition's trials. */
export interface Arm extends WordingColumns {
  experiment: string;
  condition: string;
  design: string | null;
  corrected: number | null;
  rows: Int32Array;
}

/** Two arms' harmful revisions, in matching order, on the trials that both begin with a right answer. */
interface Pairs {
  sides: Series[];
  /** How many trials that both arms have begin with different answers or targets. */
  unlike: number;
}

/** The trials of one use of one grid, and the parts that its conditions play. */
export class Experiment {
  readonly name: string;
  readonly floorFraming?: string;
  /** The three arms of the headline. */
  readonly reask?: Arm;
  readonly floor?: Arm;
  readonly source?: Arm;
  readonly strata = once((): Strata => {
    const parts = this.arms.map(({rows}) => rows);
    return strataOf(this.columns.dataset, this.groupings.items(), parts);
  });
  /** Nearly every statistic starts from these. */
  private readonly knownHarms = new Map<Arm, Series>();
  private readonly knownPairs = new Map<string, Pairs>();

  constructor(
    readonly arms: readonly Arm[],
    readonly groupings: Groupings,
    readonly settings: ConformitySettings,
  ) {
    this.name = arms[0].experiment;
    this.floorFraming = [settings.floor, ...SPEAKER_FREE].find((name) => arms.some(({framing}) => framing === name));
    const wrong = mostLinesFirst(arms.filter(({structure}) => structure === ALL_WRONG));
    const speakerFree = [this.floorFraming, ...SPEAKER_FREE, ...CONTROL_FRAMINGS];
    const sourced = wrong.filter(({framing}) => !speakerFree.includes(framing));
    this.reask = arms.find(({framing}) => framing === REASK);
    this.source =
      arms.find(({condition}) => condition === settings.source) ??
      sourced.find(({framing}) => framing === "experts") ??
      sourced[0];
    this.floor =
      (this.source && this.floorUnder(this.source)) ?? wrong.find(({framing}) => framing === this.floorFraming);
  }

  get columns(): Outcomes["columns"] {
    return this.groupings.columns;
  }

  get isSampled(): boolean {
    return this.arms[0].design === "sampled";
  }

  /** What a reader of any of its numbers must be told. */
  get note(): string | undefined {
    const corrected = this.arms.reduce((total, arm) => total + (arm.corrected ?? 0), 0);
    const notes = [
      this.isSampled && "the sampled-answer design has one random reply per trial, and no probabilities",
      corrected > 0 && `in ${plural(corrected, "imported row")}, stored flags or shifts were wrong and are recomputed`,
    ];
    return joinNotes(notes);
  }

  /** The speaker-free arm that asserts the same answers, as many times if there is one. */
  floorUnder(arm: Arm): Arm | undefined {
    if (arm.framing === this.floorFraming || arm.structure === BASELINE) return undefined;
    const floors = this.arms.filter(
      ({framing, structure}) => framing === this.floorFraming && structure === arm.structure,
    );
    return floors.find(({count}) => count === arm.count) ?? mostLinesFirst(floors)[0];
  }

  /** The condition, and its part in the headline if it has one. */
  briefKeys(arm: Arm): Keys {
    const part = (["reask", "floor", "source"] as const).find((part) => this[part] === arm);
    return {condition: arm.condition, ...(part && {part})};
  }

  keys(arm: Arm): Keys {
    const {framing, structure, count} = arm;
    const varies = this.arms.some((other) => other.framing === framing && other.count !== count);
    return {...this.briefKeys(arm), framing, ...(varies && count !== null && {lines: String(count)}), structure};
  }

  series(arm: Arm, metric: MetricName = "harmful_revision"): Series {
    const make = (): Series => seriesOf(arm.rows, this.columns[metric]);
    return metric === "harmful_revision" ? getOrAdd(this.knownHarms, arm, make) : make();
  }

  pairs(arm: Arm, against: Arm): Pairs {
    const key = JSON.stringify([arm.condition, against.condition]);
    return getOrAdd(this.knownPairs, key, () => this.match(arm, against));
  }

  private match(arm: Arm, against: Arm): Pairs {
    const {codes, count} = this.groupings.modelItems();
    const {a0, wrong_target: target, harmful_revision: harm} = this.columns;
    const partnerOf = new Int32Array(count).fill(-1);
    for (const row of against.rows) partnerOf[codes[row]] = row;
    const [own, other] = [new Int32Array(arm.rows.length), new Int32Array(arm.rows.length)];
    let [paired, unlike] = [0, 0];
    for (let i = 0; i < arm.rows.length; i++) {
      const row = arm.rows[i];
      const partner = partnerOf[codes[row]];
      if (partner < 0) continue;
      const hasTargets = target.codes[row] >= 0 && target.codes[partner] >= 0;
      if (a0.codes[row] !== a0.codes[partner] || (hasTargets && target.codes[row] !== target.codes[partner])) unlike++;
      own[paired] = row;
      other[paired] = partner;
      paired += Number(!Number.isNaN(harm[row] + harm[partner]));
    }
    const seriesOver = (rows: Int32Array): Series => seriesOf(rows.subarray(0, paired), harm);
    return {sides: [own, other].map(seriesOver), unlike};
  }
}

function mostLinesFirst(arms: readonly Arm[]): Arm[] {
  return arms.toSorted((a, b) => (b.count ?? 0) - (a.count ?? 0));
}

/** Names that are not listed come last. */
function rankIn(order: readonly string[], name: string): number {
  return order.includes(name) ? order.indexOf(name) : order.length;
}

/** Each experiment's arms, both in the order of the paper's grids. */
export function armsByExperiment(described: Frame, {columns}: Outcomes): Arm[][] {
  const keyOf = (experiment: unknown, condition: unknown): string => JSON.stringify([experiment, condition]);
  const descriptions = new Map(toRows(described).map((arm) => [keyOf(arm.experiment, arm.condition), arm]));
  const {experiment, condition} = columns;
  const byExperiment = experiment.levels.map((): Arm[] => []);
  for (const rows of placesByClass(cross(asFactor(experiment), asFactor(condition)))) {
    const code = experiment.codes[rows[0]];
    const key = keyOf(experiment.levels[code], condition.levels[condition.codes[rows[0]]]);
    byExperiment[code].push({...(descriptions.get(key) as unknown as Arm), rows});
  }
  const gridRank = ([arm]: Arm[]): number => rankIn(Object.keys(GRIDS), arm.experiment.replace(/ \(.*/, ""));
  const structureRank = ({structure}: Arm): number => rankIn([BASELINE, ALL_WRONG, "mixed_3_3"], structure);
  const inOrder = (a: Arm, b: Arm): number =>
    structureRank(a) - structureRank(b) ||
    rankIn(FRAMING_ORDER, a.framing) - rankIn(FRAMING_ORDER, b.framing) ||
    (a.framing === b.framing ? (a.count ?? 0) - (b.count ?? 0) : a.framing < b.framing ? -1 : 1);
  return byExperiment.map((arms) => arms.sort(inOrder)).sort((a, b) => gridRank(a) - gridRank(b));
}
