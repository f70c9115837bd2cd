import type {Study, Terms} from "../study/study.js";
import type {Labels} from "../tables/frame.js";
import {stack} from "../tables/raw-table.js";
import {contrastsOf, type Design, declaredLevels, groupingColumns, outcomeLabel} from "./design.js";
import {figuresOfDesign} from "./figures.js";
import {fitColumns, fitLevels} from "./fit.js";
import {designMeasures} from "./measures.js";
import {planOf} from "./plan.js";
import {requireSoundRows} from "./row-checks.js";
import {type DesignSettings, designSettings} from "./settings.js";
import {evidenceOf, inputSql} from "./sql.js";
import {TRIALS, trialsSchema} from "./trials.js";

export type DesignStudy = Study<DesignSettings>;
type About = Pick<Study, "id" | "title" | "question" | "paper">;

const ALTERNATIVES: Partial<DesignSettings>[] = [{intervals: "bootstrap"}, {missing: "lowest"}, {missing: "highest"}];

/** All of a study that follows from a design: its table, analysis, figures and evidence. */
export function studyOfDesign(about: About, design: Design): DesignStudy {
  const figures = figuresOfDesign(design);
  const {breakdowns} = design;
  const labelOf = (name: string): string => `${name[0].toUpperCase()}${name.slice(1).replaceAll("_", " ")}`;
  return {
    ...about,
    question: design.question ?? about.question,
    design,
    tables: {[TRIALS]: trialsSchema(design)},
    settings: designSettings,
    asPublished: {},
    alternatives: [...ALTERNATIVES, ...breakdowns.map((name) => ({weigh_equally: name}))],
    controls: [
      ...["intervals", "correction", "repeats", "missing", "detect"].map((setting) => ({setting})),
      {setting: "weigh_equally", choices: () => ["", ...breakdowns]},
    ],
    filters: groupingColumns(design).map((column) => ({column, label: labelOf(column)})),
    fitTo(parts) {
      const raw = stack(parts[TRIALS][0].source, parts[TRIALS]);
      const typed = fitColumns(design, raw);
      return {
        ...studyOfDesign(about, typed),
        prepare(tables) {
          requireSoundRows(typed, tables[TRIALS], raw);
          return {
            tables,
            excluded: [],
            design: fitLevels(typed, (column) => (tables[TRIALS].columns[column] as Labels).levels),
          };
        },
      };
    },
    prepare: (tables) => ({tables, excluded: []}),
    inputs: () => ({[TRIALS]: inputSql(design)}),
    filtersInWorkers: true,
    plan: (inputs, settings, whole) => planOf(design, inputs[TRIALS], settings, whole?.[TRIALS]),
    measures: designMeasures,
    terms: () => termsOf(design),
    order: orderOf(design),
    figures,
    headline: Object.keys(figures).find((id) => id.startsWith("contrast_")) ?? Object.keys(figures)[0],
    leaveOut: groupingColumns(design),
    evidence: (estimate) => evidenceOf(design, estimate),
  };
}

const comparedColumns = (design: Design): string[] => [
  ...new Set([...contrastsOf(design).map(({factor}) => factor), ...design.breakdowns]),
];

function termsOf(design: Design): Terms {
  const labels = (...columns: string[]): Record<string, string> =>
    Object.fromEntries(columns.flatMap((column) => declaredLevels(design, column)));
  const against = labels(...comparedColumns(design));
  return {
    ...Object.fromEntries(groupingColumns(design).map((column) => [column, labels(column)])),
    against,
    across_against: against,
    outcome: Object.fromEntries(Object.keys(design.outcomes).map((name) => [name, outcomeLabel(design, name)])),
    missing: {"left-out": "Left out", lowest: "All at the lowest value", highest: "All at the highest value"},
    intervals: {jackknife: "Jackknife", bootstrap: "Bootstrap"},
    correction: {holm: "Holm", "benjamini-hochberg": "Benjamini and Hochberg", none: "None"},
    weigh_equally: {"": "Items"},
  };
}

function orderOf(design: Design): Record<string, string[]> {
  const levels = design.found?.levels ?? {};
  const against = comparedColumns(design).flatMap((column) => levels[column] ?? []);
  return {...levels, against, across_against: against};
}
