import type {Analysis} from "../engine/engine.js";
import type {Entry} from "../engine/entry.js";
import {type Figure, findingOf} from "../study/figure.js";
import type {Study} from "../study/study.js";

const MOST_FINDINGS = 6;

/** The figure that opens an entry's page, and then those that sum it up. Each is one that these data can give, if any is. */
export function summaryFigures(study: Study, entry: Entry, analysis: Analysis): string[] {
  const having = (wanted: Figure["prominence"]): string[] =>
    Object.keys(study.figures).filter((id) => study.figures[id].prominence === wanted);
  const lead = firstDrawn(study, entry, analysis, [...having("lead"), study.headline, ...having("summary")]);
  const others = [...new Set([study.headline, ...having("summary")])].filter(
    (id) => id !== lead && isDrawn(study, entry, analysis, id),
  );
  return [lead, ...others].slice(0, MOST_FINDINGS);
}

/** The first of the preferred figures that has something to draw, or else any other that has. */
export function firstDrawn(study: Study, entry: Entry, analysis: Analysis, preferred: readonly string[]): string {
  const chosen = [...preferred, ...Object.keys(study.figures)].filter((id) => entry.figures?.includes(id) ?? true);
  return chosen.find((id) => isDrawn(study, entry, analysis, id)) ?? chosen[0];
}

function isDrawn({figures}: Study, entry: Entry, {estimates, settings}: Analysis, id: string): boolean {
  return (entry.figures?.includes(id) ?? true) && findingOf(figures[id], estimates, settings) !== undefined;
}
