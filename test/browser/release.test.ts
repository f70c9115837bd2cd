import {readFileSync} from "node:fs";
import {expect, test} from "vitest";
import {open, settled, site} from "../support/browser.js";
import {idle, sources} from "../support/notebook.js";

const stored = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/release-0.1.0/browser/${name}`, import.meta.url), "utf8"));

const items = Object.entries(stored("local-storage.json")).map(([name, value]) => ({name, value}));
const storageState = {cookies: [], origins: [{origin: new URL(site.url).origin, localStorage: items}]};

test("corrections that release 0.1.0 kept in the browser apply, and are saved as it saved them", async () => {
  const page = await open("distortion/distortion.html?model=model-l&scenario=LAW_02&set.flips=0", {storageState});
  await expect.poll(() => settled(page)).toContain("with 3 corrections of yours");
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Save to a file").click()]);
  expect(JSON.parse(readFileSync(await file.path(), "utf8"))).toEqual(stored("corrections.json"));
});

test("a notebook that release 0.1.0 kept in the browser opens, and every cell runs", async () => {
  const page = await open("notebook.html", {storageState});
  await page.locator(".chart [data-estimate]").first().waitFor();
  await idle(page);
  const code = stored("notebook.json").cells.filter(({kind}) => kind !== "md");
  expect(await sources(page)).toEqual(expect.arrayContaining(code.map(({source}) => source.replaceAll("\n", ""))));
  expect(await page.locator("main").textContent()).not.toMatch(/cells? ha(s|ve) an error/);
});
