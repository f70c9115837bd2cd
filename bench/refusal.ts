import {spawnSync} from "node:child_process";
import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {gzipSync} from "node:zlib";
import {range} from "d3";
import {zipSync} from "fflate";
import {parquetWriteBuffer} from "hyparquet-writer";
import type {Browser} from "playwright-core";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {drop} from "../scripts/drop.js";
import {Random} from "../src/stats/random.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED, timed, untilShown} from "./support/timing.js";

const [FILES, ROWS_PER_FILE] = [40, 750_000];
const REFUSAL = /over the limit/;
const TARGET = {name: "the target", seconds: 2};

/** The paths of 30 million samples, which is ten times the belief paper's. No row is read, so the files are alike. */
function filesByFormat(): Record<string, string[]> {
  const random = new Random(SEED);
  const rows = range(ROWS_PER_FILE).map((row) => ({
    model: "m",
    fact: Math.floor(row / 300),
    sample: row % 300,
    response: `It is ${random.pick([..."ABCD"])}`,
  }));
  const names = Object.keys(rows[0]) as (keyof (typeof rows)[number])[];
  const csv = Buffer.from([names, ...rows.map(Object.values)].join("\n"));
  const columnData = names.map((name) => ({name, data: rows.map((row) => row[name])}));
  const contents = {
    csv,
    "csv.gz": gzipSync(csv),
    zip: zipSync({"samples.csv": csv}),
    parquet: new Uint8Array(parquetWriteBuffer({columnData})),
  };
  const written = Object.entries(contents).map(([ending, bytes]) => {
    const folder = scratchFolder();
    const paths = range(FILES).map((at) => join(folder, `${at}.${ending}`));
    for (const path of paths) writeFileSync(path, bytes);
    return [ending, paths];
  });
  return Object.fromEntries(written);
}

async function inCommand(paths: string[]): Promise<number> {
  const command = [join(PACKAGE_ROOT, "cli/recount.js"), "analyze", "belief", ...paths];
  const {result, seconds} = await timed(() => spawnSync(process.execPath, command, {encoding: "utf8"}));
  if (!REFUSAL.test(result.stderr)) throw new Error(`The command did not refuse: ${result.stderr}`);
  return seconds;
}

async function inPage(browser: Browser, url: string, paths: string[]): Promise<number> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("[data-state=agrees]").waitFor();
  const {seconds} = await timed(async () => {
    await drop(page, ...paths);
    await untilShown(page.locator("dialog.files").getByText(REFUSAL));
  });
  await page.close();
  return seconds;
}

export async function run(): Promise<void> {
  await withSite([{study: "belief", simulate: {seed: SEED, size: 0.01}}], async ({url, browser}) => {
    for (const [ending, paths] of Object.entries(filesByFormat())) {
      const {command, page} = await medians(3, {
        command: () => inCommand(paths),
        page: () => inPage(browser, `${url}belief/belief.html`, paths),
      });
      report(`Refusing ${FILES} .${ending} files, in the command`, command, TARGET);
      report(`Refusing ${FILES} .${ending} files, dropped on a page`, page, TARGET);
    }
  });
}
