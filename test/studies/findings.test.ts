import {join} from "node:path";
import {expect, test} from "vitest";
import {readProject} from "../../loaders/project.js";
import {loadStudy} from "../../src/studies/registry.js";
import {estimate, select} from "../../src/study/estimate.js";
import {findingOf} from "../../src/study/figure.js";
import {clarity, say, sentenceText, span} from "../../src/study/sentence.js";
import {isInputError} from "../../src/tables/input-error.js";
import {ROOT} from "../support/cli.js";
import {workspace} from "../support/in-process.js";

const project = await readProject(join(ROOT, "data"));
const NUMBER = /(?<![\p{L}\d.,-])\d[\d,]*(\.\d+)?(?![\p{L}\d])/gu;

function findings(study, {estimates, settings}) {
  return Object.entries(study.figures).flatMap(([id, figure]) => {
    const finding = findingOf(figure, estimates, settings);
    return finding ? {id, figure, finding, text: sentenceText(finding, study.measures)} : [];
  });
}

function expectPlain(study, analysis) {
  for (const {id, text} of findings(study, analysis)) {
    expect(text, id).not.toMatch(/undefined|NaN|\[object|“”|\b(all|the) 0 | {2}|\.\./);
    expect(text, id).toMatch(/[.?]$/);
    for (const sentence of text.split(/(?<=\.) /))
      expect(sentence.match(NUMBER)?.length ?? 0, sentence).toBeLessThanOrEqual(4);
  }
}

test.each(project.studies.map((spec) => [spec.name, spec]))(
  "%s has plain findings, however little is left",
  async (_, spec) => {
    const built = await workspace.build(project.folder, spec);
    const study = await loadStudy(built.entry);
    expectPlain(study, built.analysis);
    const only = Object.entries(built.levels).filter(([column]) =>
      study.filters.some((filter) => filter.column === column),
    );
    const narrowed = only
      .filter(([, levels]) => levels.length > 1)
      .map(([column, [first]]) => [column, {only: [first]}]);
    for (const filters of [narrowed.slice(0, 1), narrowed]) {
      const view = {filters: Object.fromEntries(filters), settings: {resamples: 0}};
      const results = await workspace
        .analyse(built, view)
        .catch((error) => (isInputError(error) ? undefined : Promise.reject(error)));
      if (results) expectPlain(study, results.analysis);
    }
    // Any of a figure's numbers may be undefined on someone's data.
    for (const step of [2, 3]) {
      const blank = (one, at) =>
        at % step ? {...one, value: null, lo: null, hi: null, reason: "it has no rows"} : one;
      expectPlain(study, {...built.analysis, estimates: built.analysis.estimates.map(blank)});
    }
  },
);

test.each([
  ["belief", "main", {bucket: "low"}],
  ["belief", "gaps", {}],
  ["conformity", "increments", {}],
  ["distortion", "forest", {}],
  ["ratings", "models", {}],
])("the range in the finding of %s's figure %s is that of its marks", async (name, id, part) => {
  const {entry, analysis} = await workspace.build(
    project.folder,
    project.studies.find((spec) => spec.name === name),
  );
  const {figure, finding} = findings(await loadStudy(entry), analysis).find((one) => one.id === id);
  const drawn = select(select(analysis.estimates, figure.shows), part).map(({value}) => value);
  const said = select(
    finding.filter((piece) => typeof piece !== "string"),
    part,
  ).map(({value}) => value);
  expect(said).toEqual([Math.min(...drawn), Math.max(...drawn)]);
});

test("a span whose ends round alike is one number, and a change between such numbers stays two", () => {
  const measures = {rate: {unit: "fraction", digits: 1}};
  const [a, b, c] = [0.5981, 0.5984, 0.61].map((value) => estimate("rate", {}, value, 9));
  expect(
    sentenceText(
      say`${span([a, b])}; ${span([c, a])};
    from ${a} to ${b}`,
      measures,
    ),
  ).toBe("59.8%; 59.8% to 61.0%; from 59.8% to 59.8%");
});

test("a corrected test overrules an interval that leaves out zero", () => {
  const rises = (...qs) => qs.map((q) => estimate("gap", {}, {value: 2, lo: 1, hi: 3}, 9, {q}));
  expect(clarity(rises(0.01, 0.2), "model")[0]).toMatch(/^After allowing for the number of models, .* 1 of the 2/);
  expect(clarity(rises(undefined, undefined), "model")[0]).toMatch(/^With each model judged alone, .* both models/);
});
