import {columnHeading, columnWords} from "../study/format.js";
import type {Study, Terms} from "../study/study.js";
import type {Labels} from "../tables/frame.js";
import {stack} from "../tables/raw-table.js";
import {controlsOf} from "./controls.js";
import {contrastsOf, type Design, declaredLevels, groupingColumns, outcomeLabel} from "./design.js";
import {figuresOfDesign} from "./figures.js";
import {fitLevels} from "./fit.js";
import {judgeEvidence} from "./judge/evidence.js";
import {JUDGE_TERMS, withJudges} from "./judge/figures.js";
import {keyColumns, LABELS, labelsTable} from "./judge/labels-file.js";
import {judgeMeasures} from "./judge/measures.js";
import {PlainLabels} from "./judge/plain-labels.js";
import {isSaved, SavedLabels} from "./judge/saved-labels.js";
import {designMeasures} from "./measures.js";
import {planOf} from "./plan.js";
import {readingOf} from "./reading.js";
import {requireSoundRows} from "./row-checks.js";
import {type DesignSettings, designSettings} from "./settings.js";
import {evidenceOf, rowInputOf} from "./sql.js";
import {TRIALS, trialsSchema} from "./trials.js";
import {warmUp} from "./warm-up.js";

export type DesignStudy = Study<DesignSettings>;
type About = Pick<Study, "id" | "title" | "question" | "paper">;

const ALTERNATIVES: Partial<DesignSettings>[] = [{intervals: "bootstrap"}, {missing: "lowest"}, {missing: "highest"}];

/** All of a study that follows from a design: its table, analysis, figures and evidence. */
export function studyOfDesign(about: About, design: Design): DesignStudy {
  const figures = withJudges(design, figuresOfDesign(design));
  const {breakdowns} = design;
  return {
    ...about,
    question: design.question ?? about.question,
    design,
    tables: {[TRIALS]: trialsSchema(design)},
    joins: {[LABELS]: labelsTable},
    settings: designSettings,
    asPublished: {},
    alternatives: [...ALTERNATIVES, ...breakdowns.map((name) => ({weigh_equally: name}))],
    controls: controlsOf(design),
    filters: groupingColumns(design).map((column) => ({column, label: columnHeading(column)})),
    fitTo(parts) {
      const raw = stack(parts[TRIALS][0].source, parts[TRIALS]);
      const labels = parts[LABELS] ?? [];
      const plain = new PlainLabels(
        design,
        raw,
        labels.filter((part) => !isSaved(part)),
      );
      const saved = new SavedLabels(labels.filter(isSaved), keyColumns(design));
      const typed = plain.design;
      return {
        ...studyOfDesign(about, typed),
        tables: {[TRIALS]: saved.extend(trialsSchema(typed))},
        prepare(tables) {
          const {trials, excluded} = plain.join(tables[TRIALS]);
          requireSoundRows(typed, trials, raw);
          const labelled = saved.join(
            fitLevels(typed, (column) => (trials.columns[column] as Labels).levels),
            trials,
          );
          return {
            tables: {[TRIALS]: labelled.trials},
            excluded: [...excluded, ...labelled.excluded],
            design: labelled.design,
            rowInput: rowInputOf(labelled.design),
          };
        },
      };
    },
    prepare: (tables) => ({tables, excluded: []}),
    inputs: () => ({}),
    rowInput: rowInputOf(design),
    filtersInWorkers: true,
    warmUp,
    plan: (inputs, settings, whole, filters) => planOf(design, inputs[TRIALS], settings, whole?.[TRIALS], filters),
    measures: designMeasures,
    terms: () => termsOf(design),
    order: orderOf(design),
    figures,
    headline: Object.keys(figures).find((id) => /^(corrected_)?contrast_/.test(id)) ?? Object.keys(figures)[0],
    leaveOut: groupingColumns(design),
    evidence: (estimate) => (estimate.measure in judgeMeasures ? judgeEvidence : evidenceOf)(design, estimate),
    readings: () => [readingOf(design)],
  };
}

const comparedColumns = (design: Design): string[] => [
  ...new Set([...contrastsOf(design).map(({factor}) => factor), ...design.breakdowns]),
];

function termsOf(design: Design): Terms {
  const labels = (...columns: string[]): Record<string, string> =>
    Object.fromEntries(columns.flatMap((column) => declaredLevels(design, column)));
  const against = labels(...comparedColumns(design));
  const columns = Object.fromEntries(comparedColumns(design).map((column) => [column, columnWords(column)]));
  return {
    ...Object.fromEntries(groupingColumns(design).map((column) => [column, labels(column)])),
    contrast: columns,
    across: columns,
    ...JUDGE_TERMS,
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
