import type {Design} from "../../../analysis/design.js";
import {valueSql} from "../../../analysis/sql.js";
import {TRIALS} from "../../../analysis/trials.js";
import type {Entry} from "../../../engine/entry.js";
import {loadStudy} from "../../../studies/registry.js";
import type {Study} from "../../../study/study.js";
import {kindOf} from "../../../tables/schema.js";
import {plainName} from "../../../tables/sql-words.js";
import type {CellText} from "./format.js";
import {plainText} from "./literal.js";

/** What the worked example averages: a column of one table, by model, with the items as clusters. */
interface Averaged {
  table: string;
  /** SQL for the value, and its name. */
  value: [string, string];
  /** SQL for the model, and for the item. */
  model: string;
  item: string;
}

const ITEM_COLUMNS = ["group", "item", "scenario", "fact", "id"];
const OUTCOMES = ["focal", "revised", "framing", "correct0_free", "score"];
const REPLIES = ["response", "text", "justification"];

/** A design says what its first outcome is, and what is independent. */
function averagedOfDesign({outcomes, factors, item, cluster = item}: Design): Averaged {
  const [outcome] = Object.values(outcomes);
  return {
    table: TRIALS,
    value: [valueSql(outcome), "outcome"],
    model: factors.includes("model") ? "model" : `${plainName(factors[0])} AS model`,
    item: `concat_ws('/', ${cluster.map(plainName).join(", ")})`,
  };
}

/** An outcome where the entry has one, and otherwise the length of its models' replies. */
function averagedIn(study: Study, entry: Entry): Averaged | undefined {
  if (study.design && TRIALS in study.tables)
    return entry.tables.some(({rows}) => rows > 0) ? averagedOfDesign(study.design as Design) : undefined;
  const tables = entry.tables.flatMap(({name, rows}) => {
    const {shape} = study.tables[name].row;
    const item = ITEM_COLUMNS.find((column) => column in shape);
    const model = "model" in shape ? "model" : "arm" in shape && "arm AS model";
    if (rows === 0 || !item || !model) return [];
    // An id is unique only within its data set.
    return {
      table: name,
      shape,
      model,
      item: item === "id" && "dataset" in shape ? "dataset || '/' || id" : plainName(item),
    };
  });
  for (const column of [...OUTCOMES, ...REPLIES]) {
    const isOutcome = OUTCOMES.includes(column);
    const found = tables.find(({shape}) => column in shape && (kindOf(shape[column]) !== "text") === isOutcome);
    if (found) return {...found, value: isOutcome ? [column, column] : [`length(${column})`, "characters"]};
  }
  return undefined;
}

const MADE_UP = `SELECT 'model-' || (i % 3) AS model, i // 9 AS cluster, i % 3 + sin(i // 9) + cos(i) AS score
FROM range(360) AS numbers(i)`;

/** A query, a control, a clustered interval and a plot, on the first entry that has rows for them. */
export async function exampleCells(entries: readonly Entry[]): Promise<CellText[]> {
  for (const entry of entries) {
    const averaged = averagedIn(await loadStudy(entry), entry);
    if (averaged) return cellsAbout(entry, averaged);
  }
  return cellsAbout(entries[0]);
}

function cellsAbout(entry?: Entry, averaged?: Averaged): CellText[] {
  const [expression, value] = averaged?.value ?? ["score", "score"];
  const schema = plainName(entry?.name ?? "");
  const query = averaged
    ? `SELECT ${averaged.model}, ${averaged.item} AS cluster, ${expression === value ? value : `${expression} AS ${value}`}\nFROM ${schema}.${averaged.table}`
    : MADE_UP;
  const data = entry && averaged ? `${entry.origin.kind} data, from “${entry.title}”` : "simulated data";
  const estimates: CellText[] = [
    {
      kind: "md",
      source:
        "## Go further\n\nEach study's estimates are a table too. To change the analysis behind them, choose *Open in notebook* under any figure.",
    },
    {
      kind: "sql",
      source: `SELECT measure, count(*) AS estimates\nFROM ${schema}.estimates\nGROUP BY measure\nORDER BY estimates DESC`,
    },
  ];
  return [
    {
      kind: "md",
      source:
        "# Ask your own question\n\nEvery table of this site is here to query, in your browser. " +
        "Change a cell and press Shift+Enter; the cells that use it follow. " +
        `This example starts with a **query** of ${plainText(data)}, and names its result \`rows\`.`,
    },
    {kind: "sql", name: "rows", source: query},
    {
      kind: "md",
      source: "A **control** is a value that the reader sets. Leave a model out, and watch the cells below.",
    },
    {
      kind: "js",
      source: `const models = d3.sort(new Set(rows.map((row) => row.model)));\nconst kept = view(Inputs.checkbox(models, {label: "Models", value: models}));`,
    },
    {
      kind: "md",
      source:
        "Rows about the same material are not independent, so the **interval** counts " +
        `each cluster of them as one unit. It covers \${kept.length} of the \${models.length} models.`,
    },
    {
      kind: "js",
      source:
        "const chosen = rows.filter((row) => kept.includes(row.model));\nconst means = await " +
        `stats.meanInterval(chosen, {value: "${value}", by: "model", cluster: "cluster"});\ndisplay(means);`,
    },
    {kind: "md", source: "A **plot** draws any array of rows."},
    {
      kind: "js",
      source: `Plot.plot({
  width,
  marginLeft: 130,
  x: {label: "Mean of ${value}, with its 95% interval", grid: true, nice: true},
  y: {label: null},
  caption: ${JSON.stringify(`${data[0].toUpperCase()}${data.slice(1)}.`)},
  marks: [
    Plot.ruleY(means, {y: "model", x1: "lo", x2: "hi"}),
    Plot.dot(means, {y: "model", x: "value", fill: "currentColor", tip: true})
  ]
})`,
    },
    ...(entry ? estimates : []),
  ];
}
