import type {Entry} from "../../../engine/entry.js";
import {checkNamed} from "../../../engine/fragility.js";
import {pagePath} from "../../../publish/manifest.js";
import {queryFromView} from "../../../publish/url-state.js";
import {type Figure, figureNamed} from "../../../study/figure.js";
import type {Study} from "../../../study/study.js";
import {filterCondition, type View} from "../../../study/view.js";
import {plainName} from "../../../tables/sql-words.js";
import type {CellText} from "./format.js";
import {literal, plainSql, plainText} from "./literal.js";

/** A figure of the study's page, or that of a fragility check. */
export type Target = {figure: string} | {check: string; subject?: Record<string, string>};

function figureOf(study: Study, target: Target): Figure {
  return "check" in target ? checkNamed(study, target.check).figure : figureNamed(study.figures, target.figure);
}

/** Cells that reproduce a figure. The view comes from a link, so its values enter them only as literals. */
export function figureCells(study: Study, entry: Entry, target: Target, view: View, local = {}): CellText[] {
  const {title, shows, chart, caption, caveat} = figureOf(study, target);
  const query = String(queryFromView(view));
  const anchor = "check" in target ? `check-${target.check}` : `figure-${target.figure}`;
  const page = `./${pagePath(entry)}.html${query && "?"}${query}#${anchor}`;
  const {preset, filters = {}} = view;
  const settings = {...view.settings, ...local};
  const written = {
    preset,
    settings: Object.keys(settings).length > 0 ? settings : undefined,
    filters,
    ...("check" in target && target),
  };
  const hint =
    study.filters[0] && `// To leave something out, write filters: {${study.filters[0].column}: {without: ["…"]}}\n`;
  const start = `const results = await analyse(${literal(entry.name)}, `;
  return [
    {
      kind: "md",
      source: `# ${plainText(title)}\n\nFrom [${plainText(entry.title)}](${page}).`,
    },
    {
      kind: "js",
      source: `${(Object.keys(filters).length === 0 && hint) || ""}${start}${literal(written, "", start.length)});`,
    },
    {kind: "js", source: `const shown = results.select(${literal(shows, "", 28)});`},
    {kind: "js", source: `results.chart(shown, ${literal({title, ...chart}, "", 20)})`},
    {kind: "md", source: `${plainText(caption)} **Caveat.** ${plainText(caveat)}`},
    {kind: "js", source: "results.numbers(shown)"},
    ...rowsCell(study, entry, view),
  ];
}

/** A query to start from: the largest table, under the same filters. */
function rowsCell(study: Study, entry: Entry, view: View): CellText[] {
  const [table] = entry.tables.toSorted((a, b) => b.rows - a.rows);
  const condition = filterCondition(study, table.name, view);
  const where = condition ? `\nWHERE ${plainSql(condition)}` : "";
  const from = `${plainName(entry.name)}.${plainName(table.name)}`;
  return [{kind: "sql", source: `-- Some of the rows behind it.\nSELECT *\nFROM ${from}${where}\nLIMIT 100`}];
}
