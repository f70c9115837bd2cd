import {readFileSync} from "node:fs";
import {join} from "node:path";
import fc from "fast-check";
import {expect, onTestFinished, test} from "vitest";
import {readPartOnThread} from "../../loaders/node-engine.js";
import {readInParts, readPart} from "../../loaders/read-in-parts.js";
import {distinctCells} from "../../src/tables/cells.js";
import {START_BYTES} from "../../src/tables/raw-table.js";
import {readTable} from "../../src/tables/read-file.js";
import {folderWith} from "../support/cli.js";

const ROWS = 9000;
const linesOf = (reply) => Array.from({length: ROWS}, (_, row) => [`m${row % 7}`, row, reply(row)].join(","));
const plain = linesOf((row) => (row % 5 ? `answer ${row % 11}` : ""));
const csv = (lines, header = "model,item,reply") => [header, ...lines, ""].join("\n");

/** Each is read by its parts alone. */
const SHARED = {
  plain: csv(plain),
  "Windows line endings, a title and semicolons": `\ufeffMy study\n\n${csv(plain)}`
    .replaceAll(",", ";")
    .replaceAll("\n", "\r\n"),
  "empty rows and a repeated header": csv(
    plain.flatMap((line, row) => (row % 900 ? line : [line, ",,", "model,item,reply"])),
  ),
  "quotes and accents": csv(linesOf((row) => `"é, ""${row % 3}"""`)),
  "R's row names": csv(linesOf(() => "NA").map((line, row) => `"${row + 1}",${line}`)),
  "a nameless column with one late value": csv(
    plain.map((line, row) => `${line},${row === ROWS - 2 ? "x" : ""}`),
    "model,item,reply,",
  ),
};
const OTHERS = {
  "line breaks within quotes from the start": csv(linesOf(() => `"${"a,b,c\n".repeat(9)}"`)),
  "line breaks within quotes": csv(linesOf((row) => (row < ROWS / 2 ? "short" : `"${"a,b,c\n".repeat(9)}"`))),
  "padded quotes around lines that look like rows": csv(
    linesOf((row) => (row < ROWS / 2 ? "short" : ` "${"a\nb,c,".repeat(9)}d"`)),
  ),
  "Windows-1252 in the last part alone": Buffer.from(csv([...plain, "m,1,café"]), "latin1"),
  "UTF-16": Buffer.from(`\ufeff${csv(plain)}`, "utf16le"),
  "a late row that is too long": csv(plain.with(ROWS - 9, "m,1,a,b")),
  "a late quote that is not closed": csv(plain.with(ROWS - 9, 'm,1,"a')),
};

async function contentOf(file) {
  try {
    const {rowCount, columns, locate} = await readTable(file);
    const cells = [...columns].map(([name, own]) => [name, distinctCells(own).values, distinctCells(own).codes.join()]);
    return {rowCount, cells, places: [0, rowCount >> 1, rowCount - 1].map(locate)};
  } catch (error) {
    return error.message;
  }
}

async function compare(content, parts, elsewhere) {
  const folder = folderWith({"big.csv": content});
  onTestFinished(folder.remove);
  const path = join(folder.path, "big.csv");
  const bytes = readFileSync(path);
  const file = {name: "big.csv", size: bytes.length, bytes: bytes.subarray(0, START_BYTES), load: async () => bytes};
  let partsRead = 0;
  const counting = async (...request) => {
    const part = await elsewhere(...request);
    partsRead++;
    return part;
  };
  expect(await contentOf(readInParts(file, path, counting, parts))).toEqual(await contentOf(file));
  return partsRead;
}

test.each(Object.keys({...SHARED, ...OTHERS}))("a file with %s reads in parts as it does whole", async (name) => {
  const agrees = fc.asyncProperty(fc.integer({min: 2, max: 8}), async (parts) => {
    const partsRead = await compare(SHARED[name] ?? OTHERS[name], parts, readPart);
    if (name in SHARED) expect(partsRead).toBe(parts);
  });
  await fc.assert(agrees, {seed: 1, numRuns: 2});
});

test("threads give the same parts", async () => {
  expect(await compare(SHARED.plain, 2, readPartOnThread)).toBe(2);
});
