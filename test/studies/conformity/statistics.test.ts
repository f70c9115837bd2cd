import fc from "fast-check";
import {expect, test} from "vitest";
import {resampledTotals} from "../../../src/analysis/cluster-totals.js";
import {estimateAll} from "../../../src/analysis/intervals.js";
import {share} from "../../../src/analysis/quantity.js";
import {forEachResample} from "../../../src/stats/bootstrap.js";
import {binOf, fitTemperature} from "../../../src/stats/calibration.js";
import {hash32} from "../../../src/stats/hash.js";
import {percentileInterval} from "../../../src/stats/interval.js";
import {fitMixedLogistic} from "../../../src/stats/mixed-logistic.js";
import {Random} from "../../../src/stats/random.js";
import {indices} from "../../../src/stats/vectors.js";
import {intervalChoice, settings} from "../../../src/studies/conformity/settings.js";

test("stratified tallies equal a plain weighted sum over the same draws", () => {
  const row = fc.record({
    stratum: fc.nat(1),
    cluster: fc.nat(4),
    value: fc.integer({min: -3, max: 3}),
    series: fc.nat(2),
  });
  fc.assert(
    fc.property(fc.array(row, {maxLength: 40}), (rows) => {
      const column = (name) => Int32Array.from(rows, (one) => one[name]);
      const strata = {
        names: ["a", "b"],
        sizes: Int32Array.of(5, 5),
        stratumOf: column("stratum"),
        clusterOf: column("cluster"),
      };
      const series = [0, 1, 2].map((own) => {
        const kept = indices(rows.length).filter((at) => rows[at].series === own);
        return {rows: kept, values: Float64Array.from(kept, (at) => rows[at].value)};
      });
      const expected = series.map(() => ({sum: new Float64Array(4), count: new Float64Array(4)}));
      strata.names.forEach((name, stratum) => {
        forEachResample(5, {resamples: 3, seed: hash32(`7:${name}`)}, (drawn, replicate) => {
          for (const one of rows.filter((one) => one.stratum === stratum)) {
            expected[one.series].sum[replicate] += drawn[one.cluster] * one.value;
            expected[one.series].count[replicate] += drawn[one.cluster];
          }
        });
      });
      expect(resampledTotals(series, strata, {resamples: 3, seed: 7})).toMatchObject(expected);
    }),
    {seed: 1, numRuns: 50},
  );
});

test("a percentile interval equals one from a full sort, with ties, gaps or a misleading start", () => {
  const random = new Random(2);
  const kinds = [() => random.normal(), () => random.integer(3), (i) => i, (i) => -i, () => 1];
  for (const draw of [...kinds, (i) => (i < 30 ? Number.NaN : random.uniform())]) {
    const replicates = Float64Array.from({length: 1001}, (_, i) => draw(i));
    const sorted = replicates.slice(1).filter(Number.isFinite).sort();
    const [lo, hi] = [0.025, 0.975].map((q) => {
      const at = q * (sorted.length - 1);
      return expect.closeTo(sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]), 10);
    });
    expect(percentileInterval(replicates)).toMatchObject({lo, hi});
  }
});

/** Six models answer each item. */
function intervalOf(values, intervals = "items") {
  const rows = indices(values.length);
  const strata = {
    names: ["all"],
    sizes: Int32Array.of(values.length / 6),
    stratumOf: new Int32Array(values.length),
    clusterOf: rows.map((row) => row / 6),
  };
  const statistic = {measure: "rate", by: {}, ...share({rows, values})};
  return estimateAll([statistic], strata, intervalChoice(settings.parse({intervals, resamples: 400})))[0];
}

test("where models agree on an item, an interval over items covers the truth and Wilson's interval does not", () => {
  const random = new Random(1);
  const covered = {items: 0, wilson: 0};
  for (let run = 0; run < 200; run++) {
    const rates = Array.from({length: 100}, () => (random.chance(0.5) ? 0.9 : 0.1));
    const values = Float64Array.from({length: 600}, (_, row) => Number(random.chance(rates[Math.floor(row / 6)])));
    for (const method of Object.keys(covered)) {
      const {lo, hi} = intervalOf(values, method);
      covered[method] += Number(lo <= 0.5 && hi >= 0.5) / 200;
    }
  }
  expect(covered.items).toBeGreaterThan(0.9);
  expect(covered.wilson).toBeLessThan(0.8);
});

// n / (n + c²), with c = t(0.975, 9) = 2.26216 or 1.96.
test.each([
  ["items", 0.66149],
  ["bootstrap", 0.72246],
])("under %s, a rate of 100%% on ten items gets Wilson's limit for 10 of 10", (method, lo) => {
  expect(intervalOf(new Float64Array(60).fill(1), method)).toMatchObject({value: 1, lo: expect.closeTo(lo, 4), hi: 1});
});

// From statsmodels' BinomialBayesMixedGLM.fit_vb on the same rows, with its 10 quadrature nodes raised to 40.
test.each([
  [
    (model, item, treated) =>
      ((item * 37 + model * 11 + treated * 5) % 23) + (item % 7) * 2 + model * 2 + 6 * treated > 24,
    1.1866,
    0.1374,
  ],
  [(model, item, treated) => treated === 1 || (item * 5 + model) % 4 > 0, 4.6017, 0.8489],
])("the mixed model agrees with statsmodels, even where every treated trial flips: %#", (flips, logOdds, sd) => {
  const rows = Array.from(indices(480), (row) => [Math.floor(row / 120), Math.floor(row / 2) % 60, row % 2]);
  const factor = (count, of) => ({count, codes: Int32Array.from(rows, of)});
  const fit = fitMixedLogistic(
    Float64Array.from(rows, (row) => Number(flips(...row))),
    Float64Array.from(rows, (row) => row[2]),
    [factor(4, ([model]) => model), factor(3, ([, item]) => item % 3), factor(60, ([, item]) => item)],
  );
  expect(Math.abs(fit.logOdds - logOdds)).toBeLessThan(0.002);
  expect(Math.abs(fit.sd - sd)).toBeLessThan(0.002);
});

test.each([
  [1, 30, () => 1],
  [2, 300, () => 0],
  [2, 500, (item) => Number(item % 3 === 0)],
])("the mixed model settles on no effect where both arms always agree: %d models, %d items", (models, items, flips) => {
  const rows = indices(2 * models * items);
  const item = {count: items, codes: rows.map((row) => (row >> 1) % items)};
  const model = {count: models, codes: rows.map((row) => row / (2 * items))};
  const treated = Float64Array.from(rows, (row) => row % 2);
  const {logOdds, sd} = fitMixedLogistic(Float64Array.from(item.codes, flips), treated, [model, item]);
  expect(Math.abs(logOdds)).toBeLessThan(1.96 * sd);
});

test("the temperature is SciPy's minimum, or a limit where there is none", () => {
  const read = (right, ...probabilities) => {
    const logits = probabilities.map((value) => Math.log(value / Math.max(...probabilities)));
    return {logits, right: logits[right]};
  };
  const reads = [read(0, 0.9, 0.05, 0.05), read(1, 0.7, 0.2, 0.1), read(1, 0.1, 0.8, 0.1), read(0, 0.6, 0.3, 0.1)];
  expect(fitTemperature(reads)).toBeCloseTo(0.8775314, 6);
  expect([fitTemperature([reads[0]]), fitTemperature([reads[1]])]).toEqual([
    expect.closeTo(0.01, 6),
    expect.closeTo(100, 4),
  ]);
  expect(fitTemperature([])).toBeNaN();
});

test("bins of confidence are closed on the right", () => {
  expect([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.900001, 1].map(binOf)).toEqual([
    0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9,
  ]);
});
