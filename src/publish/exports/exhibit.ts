import type {Design} from "../../analysis/design.js";
import {Wording} from "../../charts/wording.js";
import type {Analysis} from "../../engine/engine.js";
import type {Entry} from "../../engine/entry.js";
import {type Estimate, type Measure, select} from "../../study/estimate.js";
import {type Figure, findingOf, type TableLayout} from "../../study/figure.js";
import {sentenceText} from "../../study/sentence.js";
import type {Study} from "../../study/study.js";
import type {View} from "../../study/view.js";
import {withFullStop} from "../../tables/input-error.js";
import {captionOf} from "../caption.js";
import {describeView} from "../describe-view.js";
import {figuresOf, KIND_NAMES} from "../manifest.js";

/** Estimates on their way out of Recount, with what must be said about them. */
export interface Listing {
  /** Letters, digits, - and _. */
  name: string;
  entry: Entry;
  wording: Wording;
  analysis: Analysis;
  estimates: Estimate[];
  /** How a paper would print them. Without it, each has a row. */
  layout?: TableLayout;
  /** The field of the estimates' `detail` that their figure has on its x-axis. */
  axis?: {key: string; label: string; measure?: Measure};
  /** The data's kind, and how the view differs from the project's own. */
  source: string;
}

/** A figure on its way out of Recount. */
export interface Exhibit extends Listing {
  figure: Figure;
  finding: string;
  caption: string;
  view: View;
}

function sourceOf({origin}: Entry, view: View): string {
  return `${[KIND_NAMES[origin.kind], describeView(view)].filter(Boolean).join("; ")}.`;
}

/** A figure that is a grid of numbers is printed as that grid. */
function layoutOf({chart, shows, title}: Figure, {design}: Entry, [{by}]: Estimate[]): TableLayout | undefined {
  if (chart.kind !== "table" && chart.kind !== "matrix") return undefined;
  const layout = {shows, rows: chart.rows, columns: chart.columns, caption: withFullStop(title)};
  if (chart.kind === "matrix") return layout;
  const better = (design as Design | undefined)?.outcomes[by.outcome]?.better;
  // Papers give each model a row.
  const turned = chart.columns === "model" && {rows: chart.columns, columns: chart.rows};
  return {...layout, ...turned, average: true, best: better && (better === "lower" ? "lowest" : "highest")};
}

/** Undefined where the figure has nothing to draw. */
export function exhibitOf(
  study: Study,
  entry: Entry,
  analysis: Analysis,
  id: string,
  view: View = {},
): Exhibit | undefined {
  const figure = study.figures[id];
  const sentence = findingOf(figure, analysis.estimates, analysis.settings);
  if (!sentence) return undefined;
  const wording = new Wording(study, analysis.settings);
  const estimates = select(analysis.estimates, figure.shows);
  const {chart} = figure;
  const isInDetail = "x" in chart && estimates.some(({by}) => !(chart.x in by));
  const measure = "xMeasure" in chart ? study.measures[chart.xMeasure] : undefined;
  return {
    name: `${entry.name}-${id}`,
    entry,
    wording,
    analysis,
    estimates,
    layout: figure.table ?? layoutOf(figure, entry, estimates),
    axis: isInDetail ? {key: chart.x, label: chart.xAxis ?? chart.x, measure} : undefined,
    view,
    source: sourceOf(entry, view),
    figure,
    finding: sentenceText(sentence, study.measures),
    caption: captionOf(figure, estimates, analysis, wording),
  };
}

export function exhibitsOf(study: Study, entry: Entry, analysis: Analysis): Exhibit[] {
  return figuresOf(study, entry).flatMap(([id]) => exhibitOf(study, entry, analysis, id) ?? []);
}

/** All of one measure's estimates, whether or not a figure draws them. */
export function listingOf(study: Study, entry: Entry, analysis: Analysis, measure: string): Listing {
  const estimates = select(analysis.estimates, {measure});
  const wording = new Wording(study, analysis.settings);
  return {name: `${entry.name}-all-${measure}`, entry, wording, analysis, estimates, source: sourceOf(entry, {})};
}

/** Parquet carries the data's kind in its name, so that its bytes stay those that the provenance page lists. */
export function rowsFileName({origin}: Entry, table: string): string {
  return `${table}.${origin.kind}.parquet`;
}
