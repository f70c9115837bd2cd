import {expect, test} from "vitest";
import {storedLines} from "../loaders/fixtures.js";
import {open, settled} from "../support/browser.js";

test("a recorded score opens its exact exchange, which is fetched only then", async () => {
  const fetched = [];
  const prepare = async (context) => context.on("request", (request) => fetched.push(request.url()));
  const page = await open("ratings/ratings-recorded.html", {prepare});
  await settled(page);
  expect(await page.locator(".responses").innerText()).toMatch(/smollm2-360m \(instruct-q8_0\): \d+ answered/);
  const section = page.locator(".row-counts section", {hasText: "model_scores"});
  await section.getByText("Show the rows").click();
  const row = section.locator("tbody tr").first();
  await row.waitFor();
  expect(fetched.filter((url) => url.includes("/exchanges/"))).toEqual([]);

  await row.getByRole("button", {name: "Show"}).click();
  const said = page.locator("dialog.exchanges .said");
  await said.first().waitFor();
  const shown = await said.allTextContents();
  const stored = storedLines("data/responses/ratings-recorded").map(({request, reply}) => [
    ...request.messages.map(({content}) => content),
    reply.choices[0].message.content,
  ]);
  expect(stored).toContainEqual(shown);
  const [headers, cells] = await Promise.all([
    section.locator("th").allTextContents(),
    row.locator("td").allTextContents(),
  ]);
  const score = (column) => Number(cells[headers.indexOf(column)]);
  expect(JSON.parse(shown.at(-1))).toEqual({credibility: score("base"), sharing: score("focal")});
  expect(fetched.filter((url) => url.includes("/exchanges/"))).toHaveLength(1);
});
