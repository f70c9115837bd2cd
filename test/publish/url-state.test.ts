import fc from "fast-check";
import {expect, test} from "vitest";
import {agreementOf} from "../../src/engine/agreement.js";
import {queryFromView, viewFromQuery} from "../../src/publish/url-state.js";
import {study as distortion} from "../../src/studies/distortion/study.js";
import {study} from "../../src/studies/ratings/study.js";
import {resolveSettings} from "../../src/study/settings.js";

const text = fc.string({unit: "grapheme"});
const values = fc.array(text, {minLength: 1});

test("any view survives the address bar, and other parameters are kept", () => {
  const view = fc.record({
    preset: fc.constantFrom(undefined, "recommended", "as-published"),
    settings: fc.record({seed: fc.integer(), reference: text, missing: fc.array(fc.integer())}, {requiredKeys: []}),
    filters: fc.dictionary(
      fc.constantFrom("model", "group"),
      fc.oneof(fc.record({only: values}), fc.record({without: values})),
    ),
  });
  const property = fc.property(view, (given) => {
    const query = new URLSearchParams(String(queryFromView(given, new URLSearchParams("pair=7&set.budget=1"))));
    expect(viewFromQuery(study, query)).toEqual(given);
    expect(query.get("pair")).toBe("7");
  });
  fc.assert(property, {seed: 1});
});

test("a setting that holds records, as a claim's corrections do, survives the address bar", () => {
  const corrections = [
    {model: "a, b", scenario: "s", condition: "neutral", unit: 1, fact: "f", matched: 1, framing: null},
  ];
  const query = new URLSearchParams(String(queryFromView({settings: {corrections}})));
  expect(viewFromQuery(distortion, query).settings).toEqual({corrections});
});

test("any address gives settings or a message for the reader", () => {
  const name = fc.constantFrom("seed", "scale", "resamples", "weighting", "__proto__", "constructor", "");
  const key = fc.oneof(
    fc.constant("preset"),
    fc.tuple(fc.constantFrom("set.", "only.", "without."), name).map((parts) => parts.join("")),
  );
  const property = fc.property(
    fc.array(fc.tuple(key, fc.oneof(text, fc.double().map(String))), {maxLength: 3}),
    (pairs) => {
      try {
        const view = viewFromQuery(study, new URLSearchParams(pairs));
        expect(resolveSettings(study, "recommended", view.settings).resamples).toBeLessThanOrEqual(100_000);
      } catch (error) {
        expect(error.name).toBe("InputError");
      }
    },
  );
  fc.assert(property, {seed: 1, numRuns: 500});
});

test("agreement notices a changed, a missing and an extra estimate", () => {
  const one = (model, value) => ({measure: "gain", by: {model}, value, lo: null, hi: null, n: 3});
  const {total, differing} = agreementOf(
    [one("a", 1), one("b", 2), one("c", 3)],
    [one("a", 1 + 1e-13), one("b", 2.000001), one("d", 4)],
  );
  expect([total, differing.map(({by}) => by.model)]).toEqual([4, ["b", "d", "c"]]);
});
