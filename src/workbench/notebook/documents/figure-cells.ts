import type {Study} from "../../../studies/study.js";
import {filterCondition, type View} from "../../../studies/view.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {type Entry, pagePath} from "../../manifest.js";
import {queryFromView} from "../../url-state.js";
import {plainName} from "../data/sql-text.js";
import type {CellText} from "./format.js";
import {literal, plainText} from "./literal.js";

/** Cells that reproduce a figure. The view comes from a link, so its values enter them only as literals. */
export function figureCells(study: Study, entry: Entry, id: string, view: View, local = {}): CellText[] {
  if (!Object.hasOwn(study.figures, id))
    throw new InputError(`There is no figure ${quoted(id)}. Use ${Object.keys(study.figures).join(", ")}.`);
  const {title, shows, chart, caption, caveat} = study.figures[id];
  const query = String(queryFromView(view));
  const page = `./${pagePath(entry)}.html${query && "?"}${query}#figure-${id}`;
  const {preset, filters = {}} = view;
  const settings = {...view.settings, ...local};
  const written = {preset, settings: Object.keys(settings).length > 0 ? settings : undefined, filters};
  const hint =
    study.filters[0] && `// To leave something out, write filters: {${study.filters[0].column}: {without: ["…"]}}\n`;
  const start = `const results = await analyse(${literal(entry.name)}, `;
  return [
    {
      kind: "md",
      source: `# ${plainText(title)}\n\nFrom [${plainText(entry.title)}](${page}). Change a cell and press Shift+Enter; the cells that use it follow.`,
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
  // A value's `${` must not open an expression.
  const where = condition ? `\nWHERE ${condition.replaceAll("${", "$' || '{")}` : "";
  const from = `${plainName(entry.name)}.${plainName(table.name)}`;
  return [{kind: "sql", source: `-- Some of the rows behind it.\nSELECT *\nFROM ${from}${where}\nLIMIT 100`}];
}
