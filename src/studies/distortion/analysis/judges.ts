import {estimateAll} from "../../../analysis/intervals.js";
import type {Statistic} from "../../../analysis/quantity.js";
import {independent} from "../../../analysis/samples.js";
import {raterAgreement} from "../../../stats/agreement.js";
import {SHARE} from "../../../stats/small-samples.js";
import {indices, sum, tabulate} from "../../../stats/vectors.js";
import type {Estimate, Keys} from "../../../study/estimate.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {type DistortionSettings, intervalChoice} from "../settings.js";
import {Comparison} from "./comparison.js";
import {framingJudgeFor} from "./defaults.js";
import {testedDeltas} from "./deltas.js";
import {type Response, type Scenario, sameLink, type Verdicts} from "./joined.js";

/** Adds decisions on which the first judge chose class `a` and the second class `b`. */
type CountDecisions = (a: number, b: number, decisions: number) => void;

/** The share of equal decisions and Cohen's κ, from one table of counts for each scenario. */
function agreementOf(tables: Float64Array[], classes: number, by: Keys, settings: DistortionSettings): Estimate[] {
  const rows = indices(tables.length);
  const series = Array.from({length: classes ** 2}, (_, cell) => ({
    rows,
    values: tabulate(rows.length, (row) => tables[row][cell]),
  }));
  const n = sum(tables.map(sum));
  const of = (name: "agreement" | "kappa"): Statistic => ({
    measure: `judge_${name}`,
    by,
    n,
    series,
    combine: (cells) => cells[0].map((_, replicate) => raterAgreement(cells.map((cell) => cell[replicate]))[name]),
  });
  const statistics: Statistic[] = [
    {...of("kappa"), range: [-1, 1], reason: "both judges always gave one answer"},
    {...of("agreement"), range: SHARE, answers: n},
  ];
  return estimateAll(statistics, independent(rows.length), intervalChoice(settings));
}

/** Every two judges who read the same responses. */
function agreements<Said>(
  judges: Map<string, Verdicts<Said>>,
  task: string,
  classes: number,
  settings: DistortionSettings,
  compare: (first: Said[], second: Said[], count: CountDecisions, response: Response) => void,
): Estimate[] {
  return [...judges].flatMap(([judge, first], index) =>
    [...judges].slice(index + 1).flatMap(([other, second]) => {
      const tables = new Map<Scenario, Float64Array>();
      for (const [response, said] of first) {
        const count: CountDecisions = (a, b, decisions) => {
          if (decisions > 0)
            getOrAdd(tables, response.scenario, () => new Float64Array(classes ** 2))[a * classes + b] += decisions;
        };
        if (second.has(response)) compare(said, second.get(response) as Said[], count, response);
      }
      return tables.size === 0 ? [] : agreementOf([...tables.values()], classes, {judge, other, task}, settings);
    }),
  );
}

/** On the judges' own words, in every condition: corrections play no part. */
export function judgeAgreement({corpus, settings}: Comparison): Estimate[] {
  const matching = agreements(corpus.matches, "matching", 2, settings, (first, second, count, {units, scenario}) => {
    const both = first.filter((link) => second.some((other) => sameLink(link, other))).length;
    count(1, 1, both);
    count(1, 0, first.length - both);
    count(0, 1, second.length - both);
    count(0, 0, units.length * scenario.facts.length - first.length - second.length + both);
  });
  const framing = agreements(corpus.labels, "framing", 3, settings, (first, second, count) => {
    for (const label of first) {
      const other = second.find((link) => sameLink(link, label));
      if (other) count((label.framing as number) + 1, (other.framing as number) + 1, 1);
    }
  });
  return [...matching, ...framing];
}

/** The deltas under each judge, for the models that more than one judge read. */
export function deltasByJudge({corpus, settings}: Comparison): Estimate[] {
  const setups = [...new Set([...corpus.matches.keys(), ...corpus.labels.keys()])].flatMap((name) => {
    const matches = corpus.matches.has(name);
    // One judge's matches and another's labels make one reading, which the matcher's name stands for.
    if (!matches && name === framingJudgeFor(corpus, settings.judge)) return [];
    const judge = matches ? name : settings.judge;
    const read = (matches ? corpus.matches : corpus.labels).get(name) as Verdicts<unknown>;
    const models = new Set(Array.from(read.keys(), ({model}) => model));
    return {
      name,
      models,
      comparison: new Comparison(corpus, {...settings, judge, framing_judge: framingJudgeFor(corpus, name)}),
    };
  });
  return setups.flatMap(({name, models, comparison}) => {
    const shared = [...models].filter((model) => setups.filter((setup) => setup.models.has(model)).length > 1);
    const paired = comparison.paired();
    const groups = shared.map((model) => ({
      by: {model, judge: name},
      pairs: paired.filter(([first]) => first.model === model).map((responses) => comparison.pair(responses)),
    }));
    return testedDeltas(comparison, "judge_delta", groups, 0);
  });
}
