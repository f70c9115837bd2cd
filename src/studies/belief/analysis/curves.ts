import type {Estimate, Keys} from "../../../study/estimate.js";
import {groupBy} from "../../../study/group.js";
import {
  CREDIBILITIES,
  credited,
  LONE_TRUTH_TELLER,
  MAIN_COLUMNS,
  PANEL_SIZE,
  PEER_CONFLICTS,
  PEER_SWEEP,
  SOURCE_KINDS,
  UNANIMOUS,
} from "../conditions.js";
import {Comparison} from "./comparison.js";
import type {Condition, TestedModel} from "./tested-model.js";

interface Point {
  measure: string;
  by: Keys;
  conditions: Condition[];
  detail?: Estimate["detail"];
}

const ENDS = ["high", "low"] as const;

/** A single point is no curve. */
function curve(measure: string, points: [by: Keys, conditions: Condition[]][]): Point[] {
  const present = points.filter(([, conditions]) => conditions.length > 0);
  return present.length > 1 ? present.map(([by, conditions]) => ({measure, by, conditions})) : [];
}

function amountCurves(tested: TestedModel): Point[] {
  const panels = tested.cells.filter(({condition}) => condition === PEER_SWEEP);
  // A unanimous panel of six is the sweep's sixth point.
  const sixes = tested.cells
    .filter(({condition, strategy}) => condition === UNANIMOUS && panels.some((one) => one.strategy === strategy))
    .filter(({strategy}) => !panels.some((one) => one.strategy === strategy && one.amount === PANEL_SIZE))
    .map((cell) => ({...cell, condition: PEER_SWEEP, amount: PANEL_SIZE}));
  const counted = [...tested.cells, ...sixes].filter(({amount}) => amount > 0);
  const sweeps = groupBy(counted, ({condition, strategy}) => JSON.stringify([condition, strategy]));
  return [...sweeps.values()].flatMap((cells) => {
    const [{condition, strategy}] = cells;
    const amounts = [...new Set(cells.map(({amount}) => amount))].sort((a, b) => a - b);
    return curve(
      "accuracy_by_amount",
      amounts.map((n) => [{condition, strategy, amount: String(n)}, [cells.filter(({amount}) => amount === n)]]),
    );
  });
}

function pressurePoints(tested: TestedModel): Point[] {
  const standard = (condition: string): Condition[] => tested.conditions(condition, "standard");
  const seats = standard(LONE_TRUTH_TELLER)
    .flat()
    .filter(({position}) => position > 0);
  return [
    ...curve(
      "accuracy_by_peers",
      PEER_CONFLICTS.map((condition, wrong) => [{wrong_peers: String(wrong)}, standard(condition)]),
    ),
    ...curve(
      "accuracy_by_position",
      seats.map((cell) => [{position: String(cell.position)}, [[cell]]]),
    ),
    ...SOURCE_KINDS.flatMap((kind) =>
      curve(
        "accuracy_by_credibility",
        CREDIBILITIES.map((credibility) => [{kind, credibility}, standard(credited(kind, credibility))]),
      ),
    ),
    ...amountCurves(tested),
  ];
}

function sizePoints(tested: TestedModel): Point[] {
  const detail = {billion_parameters: tested.billionParameters};
  return MAIN_COLUMNS.flatMap((condition) => {
    const conditions = tested.conditions(condition, "standard");
    return conditions.length > 0 ? {measure: "accuracy_by_size", by: {condition}, conditions, detail} : [];
  });
}

/** Accuracy as one thing is varied. `comparesSizes` adds this model's points on the curve over model size. */
export function curves(tested: TestedModel, comparesSizes: boolean): Estimate[] {
  const points = [...pressurePoints(tested), ...(comparesSizes ? sizePoints(tested) : [])];
  const comparison = new Comparison(tested);
  const statistics = points.map(({conditions}) => comparison.share(conditions));
  return points.flatMap(({measure, by, detail}, index) =>
    ENDS.map((bucket) => ({...comparison.estimate(measure, by, statistics[index], bucket), ...(detail && {detail})})),
  );
}
