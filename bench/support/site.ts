import {mkdtempSync, rmSync} from "node:fs";
import {mkdir, writeFile} from "node:fs/promises";
import {tmpdir} from "node:os";
import {join} from "node:path";
import type {Browser} from "playwright-core";
import {PROJECT_FILE, readProject} from "../../loaders/project.js";
import {launchChromium} from "../../scripts/chromium.js";
import {serve} from "../../scripts/static-server.js";
import {buildSite} from "../../site/build.js";

/** Removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "recount-bench-"));
  process.on("exit", () => rmSync(folder, {recursive: true, force: true}));
  return folder;
}

/** Builds and serves a project that has these entries under `studies:`, and starts Chromium. `modules` are for `importInPage`. */
export async function withSite(
  studies: object[],
  use: (site: {url: string; browser: Browser; folder: string}) => Promise<void>,
  modules: string[] = [],
): Promise<void> {
  const folder = scratchFolder();
  await writeFile(join(folder, PROJECT_FILE), JSON.stringify({version: 1, title: "Benchmark", studies}));
  await mkdir(join(folder, "pages"));
  await writeFile(join(folder, "pages/modules.js"), modules.map((module) => `import "/${module}.js";\n`).join(""));
  await buildSite(await readProject(folder), join(folder, "site"));
  const [server, browser] = await Promise.all([serve(join(folder, "site")), launchChromium()]);
  try {
    await use({url: server.url, browser, folder});
  } finally {
    await browser.close();
    server.close();
  }
}
