import {asFactor} from "../../../analysis/series.js";
import {cross, type Factor} from "../../../stats/factor.js";
import type {Keys} from "../../../study/estimate.js";
import {once} from "../../../study/once.js";
import type {FrameOf, Labels} from "../../../tables/frame.js";
import type {MetricName} from "./metrics.js";

type Names = "model" | "dataset" | "id" | "experiment" | "condition" | "a0" | "wrong_target";
export type Outcomes = FrameOf<Record<Names, string> & Record<MetricName, number>>;

/** A cell is one model on one dataset. */
export const GROUPINGS = ["model", "dataset", "cell"] as const;
type Grouping = (typeof GROUPINGS)[number];

/** An id is unique only within its dataset. */
export const itemsOf = ({dataset, id}: {dataset: Labels; id: Labels}): Factor => cross(asFactor(dataset), asFactor(id));

/** Ways of grouping all the trials, each made when first needed. */
export class Groupings {
  readonly model = once(() => asFactor(this.columns.model));
  readonly dataset = once(() => asFactor(this.columns.dataset));
  readonly items = once(() => itemsOf(this.columns));
  /** Some cells may have no trials. */
  readonly cell = once((): Factor => {
    const [model, dataset] = [this.model(), this.dataset()];
    return {
      codes: model.codes.map((code, row) => code * dataset.count + dataset.codes[row]),
      count: model.count * dataset.count,
    };
  });
  readonly modelItems = once((): Factor => cross(this.items(), this.model()));

  constructor(readonly columns: Outcomes["columns"]) {}

  /** The keys of each class that an arm has trials in. */
  within(grouping: Grouping, {rows}: {rows: Int32Array}): Keys[] {
    const {codes, count} = this[grouping]();
    const rowOf = new Int32Array(count).fill(-1);
    for (let i = 0; i < rows.length; i++) rowOf[codes[rows[i]]] = rows[i];
    const names = grouping === "cell" ? (["model", "dataset"] as const) : [grouping];
    const keysOf = (row: number): Keys =>
      Object.fromEntries(names.map((name) => [name, this.columns[name].levels[this.columns[name].codes[row]]]));
    return [...rowOf].filter((row) => row >= 0).map(keysOf);
  }

  /** The class that an estimate's keys name, if they name one. */
  classOf(by: Keys): {grouping?: Grouping; code: number} {
    const [model, dataset] = (["model", "dataset"] as const).map((name) => this.columns[name].levels.indexOf(by[name]));
    if (dataset < 0) return {grouping: model < 0 ? undefined : "model", code: model};
    return model < 0
      ? {grouping: "dataset", code: dataset}
      : {grouping: "cell", code: model * this.dataset().count + dataset};
  }
}
