import {expect, test} from "vitest";
import {report} from "../../cli/report.js";
import {loadStudy} from "../../src/studies/registry.js";
import {csvOf, experiment} from "../analysis/support.js";

test("the report puts the baseline first, prints the tests, and words a log's column plainly", async () => {
  // Six items change, all one way: McNemar's exact p is 2 / 64.
  const rows = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((item) =>
    ["a", "b"].flatMap((model) => [`${item},${model},neutral,1`, `${item},${model},doubt,${Number(item > 5)}`]),
  );
  const results = await experiment(csvOf("item,model,args.tone,score", rows), {
    item: "item",
    factors: ["model", "args.tone"],
    outcomes: {right: "score"},
    contrasts: [{factor: "model"}, {factor: "args.tone", against: "neutral"}],
  });
  const text = report(await loadStudy(results.entry), results);
  expect(text).toMatch(/a +neutral +100\.0%.*\n.*a +doubt +25\.0%/);
  expect(text).toMatch(/doubt +neutral +−75\.0\spp.*p = 0\.031, q = 0\.031/);
  expect(text).toContain("averaged over every tone.");
});
