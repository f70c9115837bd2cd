import {expect, onTestFinished, test} from "vitest";
import {folderWith, recount} from "../support/cli.js";

test("nothing listens for Ctrl+C during an import, which it could not then interrupt", async () => {
  const folder = folderWith({
    "recount.yaml": "version: 1\ntitle: T\nstudies: [{study: compare, sources: {samples: rows.csv.js}}]\n",
    "rows.csv.js": 'console.log("arm,item,score\\na,1,1\\na,2,0\\nb,1,0\\nb,2,0");',
    // The report is printed straight after the import and the analysis.
    "spy.cjs": `if (process.argv.includes("analyze"))
      console.log = () => process.stdout.write(String(["SIGINT", "SIGTERM"].map((one) => process.listenerCount(one))));`,
  });
  onTestFinished(folder.remove);
  const {stdout} = await recount(["analyze", "compare"], {cwd: folder.path, env: {NODE_OPTIONS: "-r ./spy.cjs"}});
  expect(stdout).toBe("0,0");
});
