import fc from "fast-check";
import {expect, test} from "vitest";
import {forEachResample} from "../../src/stats/bootstrap.js";
import {rankAgreement} from "../../src/stats/ranks.js";

const of = (...values) => Float64Array.from(values);
const observed = {resamples: 0, seed: 1};

test("agrees with SciPy where both sides have ties", () => {
  const [{auroc, spearman}] = rankAgreement([of(1, 2, 2, 3, 5, 5, 4)], of(0, 0.5, 1, 0, 1, 0.75, 0.5), 0.5, observed);
  // mannwhitneyu([2, 5, 5], [1, 2, 3, 4]).statistic / 12, and spearmanr
  expect(auroc[0]).toBeCloseTo(9.5 / 12, 12);
  expect(spearman[0]).toBeCloseTo(0.4766563309782378, 12);
});

test("a constant score has an AUROC of one half and no correlation; one class has no AUROC", () => {
  const [constant] = rankAgreement([of(1, 1, 1)], of(0, 1, 1), 0.5, observed);
  expect([constant.auroc[0], constant.spearman[0]]).toEqual([0.5, Number.NaN]);
  expect(rankAgreement([of(1, 2, 3)], of(1, 1, 1), 0.5, observed)[0].auroc[0]).toBeNaN();
});

test("each resample gives what its rows, written out, give; and AUROC counts pairs", () => {
  const rows = fc.array(fc.tuple(fc.nat(4), fc.nat(3)), {minLength: 2, maxLength: 20});
  const resampling = {resamples: 5, seed: 3};
  const agreement = (rows, resampling) =>
    rankAgreement([of(...rows.map(([x]) => x))], of(...rows.map(([, y]) => y)), 1, resampling)[0];
  fc.assert(
    fc.property(rows, (rows) => {
      const {auroc, spearman} = agreement(rows, resampling);
      forEachResample(rows.length, resampling, (draws, replicate) => {
        const drawn = rows.flatMap((row, at) => Array(draws[at]).fill(row));
        const wins = drawn.flatMap(([a, up]) => drawn.flatMap(([b, down]) => (up > 1 && down <= 1 ? a - b : [])));
        const share = wins.reduce((total, win) => total + (Math.sign(win) + 1) / 2, 0) / wins.length;
        expect(auroc[replicate].toFixed(9)).toBe(share.toFixed(9));
        expect(spearman[replicate].toFixed(9)).toBe(agreement(drawn, observed).spearman[0].toFixed(9));
      });
    }),
    {seed: 1, numRuns: 50},
  );
});
