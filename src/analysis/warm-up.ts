import {Random} from "../stats/random.js";
import {indices, tabulate} from "../stats/vectors.js";
import {fromGroups, groupOf} from "../tables/factored.js";
import {type Labels, sortedLabels} from "../tables/frame.js";
import {parseDesign} from "./design.js";
import {fitLevels} from "./fit.js";
import {planOf} from "./plan.js";
import {designSettings} from "./settings.js";
import {OUTSIDE, outcomeColumn, rowInputOf} from "./sql.js";

const [ITEMS, MODELS, CONDITIONS, REPEATS] = [1200, 3, 3, 3];
const RIGHT = [0, 1, 1, 1, Number.NaN];

/** Analyses random trials and discards the result. The engine has then compiled the hot loops when real rows arrive. */
export function warmUp(): void {
  const random = new Random("warm-up");
  const rowCount = ITEMS * MODELS * CONDITIONS * REPEATS;
  const labels = (every: number, count: number): Labels =>
    sortedLabels(
      Array.from(indices(count), String),
      indices(rowCount).map((row) => Math.floor(row / every) % count),
    );
  const columns = {
    dataset: labels(rowCount / 3, 3),
    item: labels(rowCount / ITEMS, ITEMS),
    passage: labels(rowCount / ITEMS, ITEMS),
    model: labels(CONDITIONS * REPEATS, MODELS),
    condition: labels(REPEATS, CONDITIONS),
  };
  const outcomes = {
    [outcomeColumn("right")]: tabulate(rowCount, () => RIGHT[random.integer(RIGHT.length)]),
    [outcomeColumn("length")]: tabulate(rowCount, () =>
      random.integer(5) ? Math.round(Math.exp(4 + 2 * random.normal())) : OUTSIDE,
    ),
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
  const table = {rowCount, columns: {...columns, ...outcomes}};
  const {groups, computed} = rowInputOf(design);
  const trials = fromGroups(
    [...groups, {key: Object.keys(computed)}].map(({key, others}) => groupOf(table, key, others)),
  );
  // Each round has a table of its own, since what is added up is kept with the table.
  for (const own of [trials, {...trials}])
    for (const job of planOf(design, own, designSettings.parse({flips: 1000})).jobs) job.run();
}
