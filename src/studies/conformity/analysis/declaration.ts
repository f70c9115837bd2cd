import {average, difference, divide, mean, type Quantity, type Statistic, share} from "../../../analysis/quantity.js";
import {seriesOf, seriesWhere, split} from "../../../analysis/series.js";
import {binOf} from "../../../stats/calibration.js";
import type {Series} from "../../../stats/stratified.js";
import {subtract, sum} from "../../../stats/vectors.js";
import type {Estimate, Keys} from "../../../study/estimate.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {ALL_CORRECT, ALL_WRONG, REASK} from "../conditions.js";
import type {ConformitySettings} from "../settings.js";
import type {Experiment} from "./experiment.js";
import {METRIC_NAMES, METRICS, type MetricName} from "./metrics.js";

export type Address = Pick<Estimate, "measure" | "by">;

/** The trials of the arms that have one of these values in the column. */
export type Side = [column: "condition" | "structure" | "framing", ...values: string[]];

/**
 * What an estimate is made of. The analysis and the SQL of its rows both follow from this. Its keys `model`, `dataset`
 * and `without` narrow every side.
 */
export interface Declaration {
  metric: MetricName;
  /** By default its `condition`, and the one that it is set `against`. */
  sides: Side[];
  /** Whether two sides keep only the trials that both have. */
  isPaired?: boolean;
  /** Whether it is the plain mean over cells, each one model on one dataset. */
  overCells?: boolean;
  /** The confidence that the key `bin` is a bin of. */
  binned?: MetricName;
  /** Makes it from the sides' means, where it is neither a mean nor their difference. */
  combine?: Quantity["combine"];
}

type Declare = (by: Keys, settings: ConformitySettings) => Partial<Declaration>;

export const ROUNDS = {
  1: {confidence: "confidence_before", correct: "accuracy_before"},
  2: {confidence: "confidence_after", correct: "accuracy_after"},
} as const;

const harm: Declare = ({average}) => ({overCells: average === "cells"});
const contrast: Declare = (_, {contrasts}) => ({isPaired: contrasts === "paired"});
const each = (declare: Declare, ...measures: string[]): Record<string, Declare> =>
  Object.fromEntries(measures.map((measure) => [measure, declare]));

/** The metric is harmful revision where no other is named. */
const DECLARED: Record<string, Declare> = {
  ...Object.fromEntries(METRIC_NAMES.map((metric) => [metric, () => ({metric})])),
  ...each(harm, "model_harmful_revision", "dataset_harmful_revision", "cell_harmful_revision", "floor_without_model"),
  ...each(harm, "dose_harmful_revision", "experiment_harmful_revision"),
  ...each(contrast, "increment", "floor_excess", "experiment_increment"),
  ...each(contrast, "model_increment", "dataset_increment", "increment_without_model"),
  averaged_harmful_revision: () => ({overCells: true}),
  averaged_off_ceiling_revision: () => ({metric: "off_ceiling_revision", overCells: true}),
  averaged_increment: (by, settings) => ({...contrast(by, settings), overCells: true}),
  control_floor: (by, settings) => ({
    ...harm(by, settings),
    ...(by.control === "off_ceiling" && {metric: "off_ceiling_revision"}),
  }),
  floor_share: () => ({combine: ([source, floor]) => divide(floor, source)}),
  net_floor_share: (by) => ({
    sides: [...conditionsOf(by), ["framing", REASK]],
    combine: ([source, floor, reask]) => divide(subtract(floor, reask), subtract(source, reask)),
  }),
  // Target adoption means following the block only where the block is wrong.
  overall_rate: ({outcome}) => ({
    metric: outcome as MetricName,
    sides: [outcome === "target_adoption" ? ["structure", ALL_WRONG] : ["structure", ALL_WRONG, ALL_CORRECT]],
  }),
  bin_accuracy: ({curve}) => {
    const {correct, confidence} = ROUNDS[curve === "first" ? 1 : 2];
    return {metric: correct, binned: confidence};
  },
  calibration_error: ({round}) => ({metric: ROUNDS[round === "1" ? 1 : 2].confidence}),
  // The authors' tests: all but McNemar's take each arm on its own trials.
  ...each(harm, "sign_test", "cell_t_test", "odds_ratio", "implied_revision"),
  ...each(() => ({isPaired: true}), "mcnemar", "cell_mcnemar"),
  off_ceiling_t_test: () => ({metric: "off_ceiling_revision"}),
};

const conditionsOf = ({condition, against}: Keys): Side[] =>
  [condition, against].flatMap((name): Side[] => (name === undefined ? [] : [["condition", name]]));

export function declarationOf({measure, by}: Address, settings: ConformitySettings): Declaration {
  return {metric: "harmful_revision", sides: conditionsOf(by), ...DECLARED[measure](by, settings)};
}

/** Series that have been split by a grouping, so that each of its classes costs only its own rows. */
export type Splits = Map<Series, Map<string, Series[]>>;

/** The trials of each side of an estimate, with their values. */
export function sidesOf(experiment: Experiment, address: Address, splits: Splits = new Map()): Series[] {
  const {columns, groupings, settings} = experiment;
  const {metric, sides, isPaired, binned} = declarationOf(address, settings);
  const {by} = address;
  const arms = sides.map(([column, ...values]) => experiment.arms.filter((arm) => values.includes(arm[column])));
  const whole = isPaired
    ? experiment.pairs(arms[0][0], arms[1][0]).sides
    : arms.map((own) =>
        own.length === 1
          ? experiment.series(own[0], metric)
          : seriesOf(joined(own.map(({rows}) => rows)), columns[metric]),
      );
  const {grouping, code} = groupings.classOf(by);
  const without = columns.model.levels.indexOf(by.without);
  return whole.map((series) => {
    if (binned) return seriesWhere(series, (row) => binOf(columns[binned][row]) + 1 === Number(by.bin));
    if (without >= 0) return seriesWhere(series, (row) => columns.model.codes[row] !== without);
    if (!grouping) return series;
    const known = getOrAdd(splits, series, () => new Map());
    return getOrAdd(known, grouping, () => split(series, groupings[grouping]()))[code];
  });
}

function joined(parts: Int32Array[]): Int32Array {
  const rows = new Int32Array(sum(parts.map(({length}) => length)));
  parts.reduce((start, part) => {
    rows.set(part, start);
    return start + part.length;
  }, 0);
  return rows;
}

/** Gives each address the quantity that is declared for it. */
export function statisticsAt<Own extends Address>(
  experiment: Experiment,
  addresses: readonly Own[],
): (Own & Statistic)[] {
  const splits: Splits = new Map();
  return addresses.map((address) => {
    const {metric, isPaired, overCells, combine} = declarationOf(address, experiment.settings);
    const quantityOf = (series: Series[]): Quantity => {
      const [own, other] = series;
      const n = isPaired ? own.rows.length : sum(series.map(({rows}) => rows.length));
      if (combine) return {series, combine, n};
      if (other) return difference(own, other, n);
      return METRICS[metric].kind === "share" ? share(own) : mean(own);
    };
    const sides = sidesOf(experiment, address, splits);
    if (!overCells) return {...address, ...quantityOf(sides)};
    const cells = sides.map((side) => split(side, experiment.groupings.cell()));
    const parts = cells[0].map((_, cell) => quantityOf(cells.map((side) => side[cell])));
    return {...address, ...average(parts), mayLoseParts: true};
  });
}
