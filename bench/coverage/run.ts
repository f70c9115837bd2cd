import type {Suite} from "./design.js";
import {type Rate, score} from "./score.js";

/** `npm run coverage` runs them all; `npm run coverage -- belief` runs those named. */
const SUITES: Record<string, () => Promise<{suite(): Promise<Suite>}>> = {
  experiment: () => import("./experiment.js"),
  peers: () => import("./peers.js"),
  judge: () => import("./judge.js"),
  ratings: () => import("./ratings.js"),
  distortion: () => import("./distortion.js"),
  conformity: () => import("./conformity.js"),
  belief: () => import("./belief.js"),
};

function printTable(title: string, all: {heading: string; rates: Map<string, Rate>}[]): void {
  const columns = all.filter(({rates}) => rates.size > 0);
  if (columns.length === 0) return;
  const line = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
  const shown = (found?: Rate): string =>
    found ? `${(100 * found.rate).toFixed(1)} ± ${(100 * found.error).toFixed(1)}` : "–";
  line([title, ...columns.map(({heading}) => heading)]);
  console.log(`|---|${"---:|".repeat(columns.length)}`);
  for (const row of new Set(columns.flatMap(({rates}) => [...rates.keys()]))) {
    line([row.replace(/^\w+(?=,|$)/, "`$&`"), ...columns.map(({rates}) => shown(rates.get(row)))]);
  }
  console.log();
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no study "${unknown}". Use ${Object.keys(SUITES).join(", ")}.`);
for (const name of names) {
  const {designs, ...pooling} = await (await SUITES[name]()).suite();
  const results = designs.map((design) => {
    const heading = `${design.name} (${design.runs} runs)`;
    console.error(`${name}: ${heading}; ${(process.cpuUsage().user / 1e6).toFixed(0)} s of CPU so far`);
    return {heading, ...score(design, pooling)};
  });
  console.log(`## ${name}\n`);
  const tables = [
    ["coverage", "Covers the truth, %"],
    ...(pooling.hasWidths ? ([["width", "Mean width, points"]] as const) : []),
    ["rejection", "Rejects a true null, %"],
  ] as const;
  for (const [kind, title] of tables)
    printTable(
      title,
      results.map((one) => ({heading: one.heading, rates: one[kind]})),
    );
}
console.error(`${(process.cpuUsage().user / 1e6).toFixed(0)} s of CPU in all`);
