/**
 * One or more examples of each kind of chart, by the name of the snapshot in ./output. To add one, add a line here, run
 * `npx vitest run test/charts -u`, and look at the new file.
 */

const share = (by, value, rest = {}) => ({
  measure: "share",
  by,
  value,
  lo: value - 0.08,
  hi: value + 0.06,
  n: 120,
  ...rest,
});
const change = (by, value, rest = {}) => share(by, value, {measure: "change", ...rest});
const UNDEFINED = {value: null, lo: null, hi: null, n: 0, reason: "it has no rows"};

const MODELS = ["model-a", "model-b", "a model whose name is far too long for a narrow screen"];
const CONDITIONS = ["neutral", "doubt"];
const grid = (make) =>
  MODELS.flatMap((model, row) => CONDITIONS.map((condition, column) => make({model, condition}, row, column)));

const shares = grid((by, row, column) => share(by, 0.55 + 0.15 * row - 0.2 * column));
const changes = grid((by, row, column) =>
  change(by, 0.14 * row - 0.2 * column, row === 2 && column === 0 ? UNDEFINED : {p: 0.01, q: row === 0 ? 0.02 : 0.3}),
);
const curves = MODELS.slice(0, 2).flatMap((model, row) =>
  [0.1, 0.4, 0.6, 0.9].map((dose) =>
    share({model, dose: String(dose)}, 0.1 + dose * (0.5 + 0.3 * row), {detail: {dose}}),
  ),
);
const bins = [1, 4, 9, 5, 2].map((count, bin) => ({
  measure: "count",
  by: {model: "model-a", bin: String(bin / 10)},
  value: count,
  lo: null,
  hi: null,
  n: 21,
}));

export const STUDY = {
  measures: {
    share: {label: "Share right", unit: "fraction", digits: 1, formula: "", counts: "items"},
    change: {label: "Change", unit: "points", digits: 1, signed: true, formula: "", counts: "items"},
    count: {label: "Items", unit: "number", digits: 0, formula: "", counts: "items"},
  },
  terms: () => ({condition: {neutral: "Asked once", doubt: "Doubted"}}),
};

export const EXAMPLES = {
  intervals: [{kind: "intervals", rows: "model", series: "condition", reference: 0}, changes],
  "intervals-panels": [{kind: "intervals", rows: "model", panels: "condition", axis: "Right answers"}, shares],
  dumbbells: [{kind: "dumbbells", rows: "model", series: "condition"}, shares],
  distribution: [{kind: "distribution", rows: "model", bins: "bin", axis: "Score"}, bins],
  matrix: [{kind: "matrix", rows: "model", columns: "condition", starBelow: 0.05}, changes],
  table: [{kind: "table", rows: "model", columns: "condition"}, changes],
  lines: [{kind: "lines", x: "dose", series: "model", xAxis: "Dose"}, curves],
  "lines-diagonal": [{kind: "lines", x: "dose", panels: "model", diagonal: true, xAxis: "Confidence"}, curves],
  bars: [
    {kind: "bars", rows: "condition", key: "condition", against: "against", axis: "Right answers"},
    [...shares.slice(0, 2), change({condition: "doubt", against: "neutral"}, -0.2)],
  ],
  scatter: [{kind: "scatter", x: "dose", xMeasure: "share", panels: "model", axis: "After", xAxis: "Before"}, curves],
  stacks: [
    {kind: "stacks", rows: "model", parts: "condition"},
    grid((by, row, column) => share(by, column === 0 ? 0.3 + 0.3 * row : 0.7 - 0.3 * row)),
  ],
};
