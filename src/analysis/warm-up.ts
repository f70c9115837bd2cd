import {Random} from "../stats/random.js";
import {tabulate} from "../stats/vectors.js";
import {type Labels, toLabels} from "../tables/frame.js";
import {parseDesign} from "./design.js";
import {fitLevels} from "./fit.js";
import {planOf} from "./plan.js";
import {designSettings} from "./settings.js";
import {OUTSIDE, outcomeColumn} from "./sql.js";

const [ITEMS, MODELS, CONDITIONS, REPEATS] = [600, 4, 3, 2];

/** Analyses random trials and discards the result. The engine has then compiled the hot loops when real rows arrive. */
export function warmUp(): void {
  const random = new Random("warm-up");
  const rowCount = ITEMS * MODELS * CONDITIONS * REPEATS;
  const labels = (every: number, count: number): Labels =>
    toLabels(Array.from({length: rowCount}, (_, row) => `${Math.floor(row / every) % count}`));
  const columns = {
    dataset: labels(rowCount / 3, 3),
    item: labels(rowCount / ITEMS, ITEMS),
    passage: labels((2 * rowCount) / ITEMS, ITEMS),
    model: labels(CONDITIONS * REPEATS, MODELS),
    condition: labels(REPEATS, CONDITIONS),
  };
  const outcomes = {
    [outcomeColumn("right")]: tabulate(rowCount, () => [0, 1, 1, 1, Number.NaN][random.integer(5)]),
    [outcomeColumn("length")]: tabulate(rowCount, () => random.integer(5) * random.integer(100) || OUTSIDE),
  };
  const declared = parseDesign({
    item: ["dataset", "item"],
    cluster: "passage",
    factors: ["model", "condition"],
    breakdowns: "dataset",
    outcomes: {right: "right", length: "length"},
    contrasts: [{factor: "condition", against: "0"}, {factor: "model"}],
  });
  const design = fitLevels(declared, (name) => columns[name as keyof typeof columns].levels);
  const trials = {rowCount, columns: {...columns, ...outcomes}};
  for (const job of planOf(design, trials, designSettings.parse({flips: 1000})).jobs) job.run();
}
