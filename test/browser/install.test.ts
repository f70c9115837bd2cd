import {execFile} from "node:child_process";
import {existsSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {pathToFileURL} from "node:url";
import {promisify} from "node:util";
import {unzipSync} from "fflate";
import {globSync} from "tinyglobby";
import {afterAll, beforeAll, expect, onTestFinished, test} from "vitest";
import {serve} from "../../scripts/static-server.js";
import {open, settled} from "../support/browser.js";
import {folderWith, ROOT} from "../support/cli.js";

const AUTHOR = "Testa Placeholder";
const OWN_ENTRY = "  - {study: ./own/calibration/study.ts, sources: {answers: own/data}}";
const OWN_PAGE = `\`\`\`js
import {studyPage} from "/workbench/page/study-page.js";
import {count} from "./count.js";
const page = await studyPage(observable.params.name);
\`\`\`

\${page.header()}

\${page.figures()}

\${page.widget(count)}
`;
const OWN_WIDGET = `// A comment by ${AUTHOR}, which no site holds.
import type {Session} from "recount-workbench/page";
export const count = ({analysis}: Session): Node => new Text(\`There are \${analysis.estimates.length} models.\`);
`;
const {path, write, remove} = folderWith({"package.json": '{"type": "module"}'});
const run = async (program, args, cwd = path) => (await promisify(execFile)(program, args, {cwd})).stdout;
const recount = (...args) => run(join(path, "node_modules/.bin/recount"), args);

beforeAll(async () => {
  const tarball = (await run("npm", ["pack", "--silent", "--pack-destination", path], ROOT)).trim().split("\n").pop();
  await run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`]);
  await recount("init");
  await recount("init", "own", "--study", "custom");
  write("own/calibration/page.md", OWN_PAGE);
  write("own/calibration/count.ts", OWN_WIDGET);
  const project = readFileSync(join(path, "recount.yaml"), "utf8").replace("## To ask models", `${OWN_ENTRY}\n$&`);
  write("recount.yaml", `${project}authors: [{name: ${AUTHOR}, affiliation: Sample University}]\ncitation: Ours\n`);
}, 900_000);
afterAll(remove);

async function served(folder) {
  const server = await serve(folder);
  onTestFinished(server.close);
  return server.url;
}

test("the packed install builds a site, with its authors, its chosen figures and its own page", async () => {
  write("pages/gain.md", `# Gain\n\nThe error falls by \${embed.claim("main-gain", {interval: true})}.\n`);
  await recount("build", "--out", "the site");
  const url = await served(join(path, "the site"));
  const page = await open(url);
  expect(await page.locator(".study-head").innerText()).toMatch(
    /Testa Placeholder\s+Sample University.*Cite this work/s,
  );
  await page.goto(`${url}pages/gain.html`);
  await page.getByText("The error falls by +13.54% [+7.88, +20.60]").waitFor();
  await page.goto(`${url}pages/summary.html`);
  await page.getByText("estimates agree with the build").waitFor();
  expect(await page.locator("main").innerText()).toMatch(/a squared error of 4\.421/);
  await page.getByRole("link", {name: "Open in the study"}).click();
  await page.locator("#figure-calibration").waitFor();
  expect(await page.locator("figure.result").count()).toBe(4);
}, 900_000);

test("that site recomputes the project's own study, and holds no path of the machine", async () => {
  const site = join(path, "the site");
  const page = await open(`${await served(site)}calibration/calibration.html`);
  expect(await settled(page)).toMatch(/all 3 estimates agree with the build/);
  await page.getByText("There are 3 models.").waitFor();
  await page.goto(`${page.url()}?without.model=model-a`);
  expect(await settled(page)).toMatch(/Recomputed 2 estimates/);
  await page.locator("#figure-error .finding", {hasText: "model-b"}).getByRole("button").click();
  await page.getByRole("dialog").getByText("Rows 1–50 of 200").waitFor();
  await page.keyboard.press("Escape");
  await page.goto(await page.locator("#figure-error a[href*=notebook]").evaluate(({href}) => href));
  await page.locator(".cell-output .chart svg").first().waitFor();
  for (const file of globSync("**", {cwd: site, dot: true}))
    expect(readFileSync(join(site, file), "latin1"), file).not.toMatch(/recount(%20| )test|own\/calibration/);
}, 900_000);

test("it writes an anonymous bundle whose summary opens from disk, beside a site that works", async () => {
  await recount("bundle", "--anonymous", "--out", "review.zip");
  const files = unzipSync(readFileSync(join(path, "review.zip")));
  expect(Object.keys(files).filter((name) => /\.(csv|yaml)$/.test(name))).toEqual([]);
  for (const [name, bytes] of Object.entries(files)) {
    expect(Buffer.from(bytes).includes(AUTHOR), name).toBe(false);
    write(`review/${name}`, bytes);
  }
  const page = await open(pathToFileURL(join(path, "review/index.html")).href, {javaScriptEnabled: false});
  expect(await page.locator(".claims .verdict").allTextContents()).toEqual(["match", "match"]);
  expect(await page.locator(".result .chart svg").count()).toBe(5);
  expect((await page.locator(".finding").allTextContents()).join()).toContain("+13.54%");
  const site = await open(`${await served(join(path, "review/site"))}claims.html`);
  await site.getByText("Recomputed 2 claims in your browser: 2 match.").waitFor();
}, 900_000);

test("it checks and exports, and its typed library gives what the command does", async () => {
  expect(await recount("check")).toContain("2 match");
  await recount("export", "--out", "for paper");
  expect(existsSync(join(path, "for paper/figures/ratings-gain.pdf"))).toBe(true);
  expect(existsSync(join(path, "for paper/figures/calibration-error.pdf"))).toBe(true);
  write(
    "use.ts",
    `import {analyze, type Estimate, select} from "recount-workbench";
import {quantile} from "recount-workbench/stats";
import {loadStudy} from "recount-workbench/studies";
const {estimates} = await analyze("ratings", "data", {settings: {scale: [1, 7]}});
const gains: Estimate[] = select(estimates, {measure: "gain"});
// @ts-expect-error A quantile is no text.
const median: string = quantile(Float64Array.of(1, 2, 9), 0.5);
const own = await analyze("./own/calibration/study.ts", "own/data");
console.log(JSON.stringify({gains, median, own: own.estimates.length, id: (await loadStudy("ratings")).id}));
`,
  );
  const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
  await run(join(ROOT, "node_modules/.bin/tsc"), [...flags, "use.ts"]);
  await run(join(ROOT, "node_modules/.bin/tsc"), [
    ...flags,
    "--noEmit",
    "own/calibration/study.ts",
    "own/calibration/count.ts",
  ]);
  const {estimates} = JSON.parse(await recount("analyze", "ratings", "--json"));
  const gains = estimates.filter(({measure}) => measure === "gain");
  expect(JSON.parse(await run(process.execPath, ["use.js"]))).toEqual({gains, median: 2, own: 3, id: "ratings"});
}, 900_000);
