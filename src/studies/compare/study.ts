import {studyOfDesign} from "../../analysis/design-study.js";
import {hasTruth} from "../../analysis/judge/judged.js";
import {keyColumns, LABELS} from "../../analysis/judge/labels-file.js";
import {SavedLabels} from "../../analysis/judge/saved-labels.js";
import type {TakesRoles} from "../../analysis/roles.js";
import {rowInputOf} from "../../analysis/sql.js";
import {TRIALS} from "../../analysis/trials.js";
import type {Study} from "../../study/study.js";
import {EntryError} from "../../tables/input-error.js";
import {stack} from "../../tables/raw-table.js";
import {type CompareDesign, designOf, hasOverview} from "./design.js";
import {figuresOf, measures} from "./figures.js";
import {answersSql, type Change, pairsSql, repeatsSql} from "./pairs-sql.js";
import {plan} from "./plan.js";
import {adapt, prepare} from "./prepare.js";
import {type CompareSettings, settings} from "./settings.js";
import {columnsOfRoles, type Samples, tables} from "./tables.js";

const ABOUT = {
  id: "compare",
  title: "Compare",
  question: "Which models, prompts or conditions differ on the same items?",
  paper: {
    citation: "Miller, Adding Error Bars to Evals: A Statistical Approach to Language Model Evaluations",
    url: "https://arxiv.org/abs/2411.00640",
  },
};

const COUNTED: Record<string, Change> = {items_higher: "higher", items_lower: "lower"};

/** The design's SQL speaks of trials. */
const onSamples = (sql: string): string => `WITH ${TRIALS} AS (FROM samples)\nFROM (${sql})`;

/** The experiment whose design is read from the files. `fitted` is that design, once they have been read. */
export function studyFor(fitted?: unknown): Study<CompareSettings> & TakesRoles {
  const design = (fitted ?? designOf()) as CompareDesign;
  if (fitted && !design.found)
    throw new EntryError(["design"], "Compare reads its design from the files. Remove it, or use `study: experiment`.");
  const experiment = studyOfDesign(ABOUT, design);
  const usual = experiment.settings.parse({});
  const figures = figuresOf(design);
  const study: ReturnType<typeof studyFor> = {
    ...ABOUT,
    design: fitted,
    tables,
    settings,
    asPublished: {},
    actOnImport: ["missing"],
    controls: [
      {setting: "metric", choices: () => Object.keys(design.outcomes)},
      ...["cluster", ...(hasOverview(design) ? ["correction"] : []), "resamples"].map((setting) => ({setting})),
    ],
    filters: [
      ...(hasOverview(design) ? [{column: "arm", label: "Arms"}] : []),
      {column: "task", label: "Tasks"},
      {column: "group", label: "Groups"},
    ],
    adapt,
    columnsOfRoles,
    joins: experiment.joins,
    fitTo(parts) {
      const saved = new SavedLabels(parts[LABELS] ?? [], keyColumns(design));
      return {
        ...study,
        tables: {samples: saved.extend(tables.samples)},
        prepare({samples}, chosen) {
          const read = prepare(samples as Samples, stack(parts.samples[0].source, parts.samples), chosen);
          const labelled = saved.join(read.design as CompareDesign, read.tables.samples);
          return {
            tables: {samples: labelled.trials},
            excluded: [...read.excluded, ...labelled.excluded],
            design: labelled.design,
            rowInput: rowInputOf(labelled.design, "samples"),
          };
        },
      };
    },
    prepare: (checked) => ({tables: checked, excluded: []}),
    inputs: () => ({}),
    rowInput: rowInputOf(design, "samples"),
    warmUp: experiment.warmUp,
    plan: ({samples}, chosen, whole) => plan(design, samples, chosen, whole?.samples),
    measures,
    terms: () => ({...experiment.terms(usual), metric: experiment.terms(usual).outcome}),
    order: experiment.order,
    figures,
    headline: (design.found?.levels.arm.length ?? 0) > 2 || hasTruth(design) ? experiment.headline : "difference",
    leaveOut: ["task"],
    evidence(estimate, chosen) {
      if (estimate.by.outcome)
        return experiment.evidence(estimate, usual).map((one) => ({...one, sql: onSamples(one.sql)}));
      const answers = answersSql(design, chosen, estimate.by.task);
      const pairs = pairsSql(answers, chosen, COUNTED[estimate.measure] ?? "all");
      return [
        {title: "Paired items", sql: pairs},
        {title: "Answers", sql: repeatsSql(answers, pairs)},
      ];
    },
  };
  return study;
}
