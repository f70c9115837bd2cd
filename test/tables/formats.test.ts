import {gzipSync} from "node:zlib";
import {dsvFormat} from "d3-dsv";
import fc from "fast-check";
import {zipSync} from "fflate";
import {describe, expect, test} from "vitest";
import {tables} from "../../src/studies/ratings/tables.js";
import {checkTable, sortByKey} from "../../src/tables/check-table.js";
import {withDecimalPoints} from "../../src/tables/numbers.js";
import {readEach, readTables} from "../../src/tables/read-file.js";
import {file, fixture, hasShared, read, rowsOf, shared} from "./files.js";

const CLEAN = 'model,item,base,focal,family\nmodèle a,007,1.5,4,x\nmodèle a,010,,5,x\n"b, large",007,-3.25,6,\n';
const SEMICOLONS = "model;item;base;focal;family\nmodèle a;007;1,5;4;x\nmodèle a;010;;5;x\nb, large;007;-3,25;6;\n";
const R =
  '"model","item","base","focal","family"\n"1","modèle a","007",1.5,4,"x"\n"2","modèle a","010",NA,5,"x"\n"3","b, large","007",-3.25,6,NA\n';
const RECORDS = [
  '{"model": "modèle a", "item": "007", "base": 1.5, "focal": 4, "family": "x"}',
  '{"model": "modèle a", "item": "010", "base": NaN, "focal": 5, "family": "x"}',
  '{"model": "b, large", "item": "007", "base": -3.25, "focal": 6, "family": null}',
];
const EXPECTED = [
  ["b, large", "007", -3.25, 6, null],
  ["modèle a", "007", 1.5, 4, "x"],
  ["modèle a", "010", null, 5, "x"],
];

async function scores(...files) {
  const table = sortByKey(checkTable(await readTables(files), tables.model_scores), ["model", "item"], "");
  return rowsOf(table, ["model", "item", "base", "focal", "family"]);
}

const csv = (content) => [file("a.csv", content)];
const [head, ...body] = CLEAN.split(/(?<=\n)/);

test.each(
  Object.entries({
    "a clean file": csv(CLEAN),
    "semicolons and decimal commas": csv(SEMICOLONS),
    "Excel's separator hint": csv(`sep=;\r\n${SEMICOLONS}`),
    "a byte order mark and CRLF": csv(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`),
    "Windows-1252": csv(Buffer.from(CLEAN, "latin1")),
    "Excel's UTF-16 text": [file("a.txt", Buffer.from(`\ufeff${SEMICOLONS.replaceAll(";", "\t")}`, "utf16le"))],
    "headers in any case": csv(CLEAN.replace(head, "Model, ITEM ,Base,focal,Family\n")),
    "spaces around cells and quotes": csv(CLEAN.replaceAll(/,(?! l)/g, " , ").replace('"b', ' "b')),
    "no-break spaces and decomposed accents": csv(CLEAN.replace("modèle a", "mode\u0300le\u00a0a")),
    "empty rows": csv(`\n${CLEAN.replaceAll("x\n", "x\n,,,,\n\n")}`),
    "a title": csv(`Pilot scores\n\n${CLEAN}`),
    "a padded title": csv(`Pilot scores,,,,\nExported,3 May,,,\n${CLEAN}`),
    "a title of three cells": csv(`Pilot,3 May,draft,,\n,,,,\n${CLEAN}`),
    "a repeated header": csv(head + body[0] + head + body[1] + body[2]),
    "pandas' index": csv(`,${head}${body.map((row, index) => `${index},${row}`).join("")}`),
    "R's write.csv": csv(`"",${R}`),
    "R's write.table": csv(R),
    "quotes around every cell": csv(SEMICOLONS.replaceAll(/([^;\n]*)([;\n])/g, '"$1"$2')),
    gzip: [file("a.csv.gz", gzipSync(CLEAN))],
    "gzip that was appended to": [file("a.csv.gz", Buffer.concat([head, ...body].map((row) => gzipSync(row))))],
    "a ZIP archive from macOS": [
      file("a.zip", zipSync({"a.csv": Buffer.from(CLEAN), "__MACOSX/._a.csv": Buffer.of(0)})),
    ],
    "Python's JSON Lines": [file("a.jsonl", RECORDS.join("\r\n"))],
    "JSON Lines named .json": [file("a.json", RECORDS.join("\n"))],
    "records beside other fields": [file("a.json", `{"version": 2, "run": {"seed": 1}, "rows": [${RECORDS}]}`)],
    "a sheet with a title": [{...fixture("workbook.xlsx"), part: "Scores"}],
    "partitioned Parquet": ["b%2C%20large", "mod%C3%A8le%20a"].map((model) =>
      fixture(`partitioned/model=${model}/part-0.parquet`),
    ),
  }),
)("%s gives the clean rows", async (_, files) => {
  expect(await scores(...files)).toEqual(EXPECTED);
});

test.each([
  ...["snappy", "gzip", "brotli", "zstd", "lz4"].map((codec) => `${codec}.parquet`),
  ...["columns", "index", "records", "split", "table"].map((orient) => `${orient}.json`),
])("pandas' %s gives the clean rows", async (name) => {
  expect(await scores(fixture(name))).toEqual(EXPECTED);
});

test("any text survives any separator", async () => {
  const cell = fc.string({unit: fc.constantFrom(...'ab é,;\t|"\n'), maxLength: 6});
  const rows = fc.array(fc.tuple(cell, cell), {minLength: 1, maxLength: 8});
  const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (pairs, separator) => {
    const text = dsvFormat(separator).formatRows([["id", "x", "y"], ...pairs.map((pair, id) => [id, ...pair])]);
    const {cells} = await read(file("a.csv", text));
    expect(pairs.map((_, row) => [cells.x[row] ?? "", cells.y[row] ?? ""])).toEqual(pairs);
  });
  await fc.assert(property, {seed: 1, numRuns: 400});
});

test("long integers in JSON keep their digits, and text that looks like Python stays", async () => {
  const {cells} = await read(
    file("a.jsonl", '{"id": 12345678901234567891, "x": 0.12345678901234567, "say": "a, NaN]"}'),
  );
  expect(cells).toEqual({id: ["12345678901234567891"], x: [Number("0.12345678901234567")], say: ["a, NaN]"]});
});

test("thousands are read only where the column settles them", () => {
  expect(withDecimalPoints(["1,200.5", "3", "2,000"])).toEqual(["1200.5", "3", "2000"]);
  expect(withDecimalPoints(["1.200,5", "0,5", "2.000"])).toEqual(["1200.5", "0.5", "2000"]);
  expect(withDecimalPoints(["1,200"])).toBeUndefined();
  expect(withDecimalPoints(["1,200.5", "0,5"])).toBeUndefined();
});

test.each([
  [csv("model,item,base,focal\n1,a,1,5,4\n2,b,2,5,4\n"), /row 2 has 5 cells but the header has 4/],
  [csv(`sep=;\n${SEMICOLONS.replace("-3,25", "low")}`), /a\.csv, row 5, column "base": "low"/],
  [csv(Buffer.from(CLEAN, "utf16le")), /UTF-16 with no byte order mark/],
  [[file("a.csv.gz", gzipSync(CLEAN).subarray(0, 60))], /not a whole gzip file/],
  [[file("a.xlsx", CLEAN)], /not a whole ZIP file/],
  [[file("a.xls", "")], /Save it as one of: .*xlsx/],
  [[{...fixture("workbook.xlsx"), part: "Data"}], /no part "Data". It has: Read me, Scores/],
])("bad input %# gets a message that names the cause", async (files, message) => {
  await expect(scores(...files)).rejects.toThrow(message);
});

test("a changed byte in a gzip file or an archive is noticed", async () => {
  const packed = {"a.csv.gz": gzipSync(CLEAN, {level: 0}), "a.zip": zipSync({"a.csv": Buffer.from(CLEAN)}, {level: 0})};
  for (const [name, bytes] of Object.entries(packed)) {
    const changed = Buffer.from(bytes);
    changed.write("9", changed.indexOf("3.25"));
    await expect(read(file(name, changed))).rejects.toThrow(/not a whole (gzip|ZIP) file/);
  }
});

test("gzip parts of any sizes are read", async () => {
  const property = fc.asyncProperty(fc.array(fc.nat(20_000), {maxLength: 4}), async (counts) => {
    const parts = ["x\n", ...counts.map((count) => "1\n".repeat(count))].map((text) => gzipSync(text, {level: 0}));
    expect((await read(file("a.csv.gz", Buffer.concat(parts)))).rowCount).toBe(counts.reduce((a, b) => a + b, 0));
  });
  await fc.assert(property, {seed: 1, numRuns: 15});
});

test("a formula that was never calculated is its text, and a chart sheet is passed over", async () => {
  expect((await read(fixture("formulas-openpyxl.xlsx"))).cells).toEqual({x: ["=1+2", 0]});
  expect((await read(fixture("formulas-xlsxwriter.xlsx"))).cells).toEqual({x: ["=1+2", 0, 5]});
});

test("a cell that is merged down a column fills its rows", async () => {
  expect((await read(fixture("merged.xlsx"))).cells.model).toEqual(["modèle a", "modèle a", "b, large"]);
});

test("Parquet ids survive as a range index, as bytes and in lists", async () => {
  expect((await read(fixture("ids.parquet"))).cells).toEqual({
    item: [10, 12],
    hash: ["ff01", "fe01"],
    seeds: ['["4611686018427387905"]', "[1]"],
  });
});

describe("limits", () => {
  test("files that pass the limit of cells together are refused before the rest are read", async () => {
    const opened = [];
    const large = (name) => ({
      name,
      bytes: new Uint8Array(),
      read: () =>
        opened.push(name) && {
          rowCount: 20_000_000,
          columns: new Map([
            ["a", []],
            ["b", []],
          ]),
        },
    });
    await expect(readEach([..."abcd"].map(large))).rejects.toThrow(/^c brings .* over 100,000,000 cells/);
    expect(opened).toEqual([..."abc"]);
  });

  test("gzip files are refused from the sizes that they state", async () => {
    const stating = (name, mebibytes) => {
      const bytes = gzipSync(Buffer.alloc(2 ** 20), {level: 0});
      bytes.writeUInt32LE(mebibytes * 2 ** 20, bytes.length - 4);
      return file(name, bytes);
    };
    await expect(read(stating("a.csv.gz", 501))).rejects.toThrow(/over the limit of 500 MiB/);
    await expect(read(...["a", "b", "c"].map((name) => stating(`${name}.csv.gz`, 342)))).rejects.toThrow(/1 GiB/);
  });

  test("an archive whose member is larger than it states", async () => {
    const archive = Buffer.from(zipSync({"a.csv": Buffer.from(CLEAN)}));
    archive.writeUInt32LE(CLEAN.indexOf("\n"), archive.lastIndexOf("PK\x01\x02") + 24);
    await expect(read(file("a.zip", archive))).rejects.toThrow(/a.zip is not a whole ZIP file/);
  });

  test("JSON of 65 levels, whatever brackets its strings hold", async () => {
    const nested = (depth) =>
      file("a.json", `[{"a": "[\\"[\\\\", "b": ${"[".repeat(depth - 2)}${"]".repeat(depth - 2)}}]`);
    expect((await read(nested(64))).cells.a).toEqual(['["[\\']);
    await expect(read(nested(65))).rejects.toThrow(/over 64 levels/);
  });

  test("a Parquet file with too many values in one list", async () => {
    await expect(read(fixture("long-list.parquet"))).rejects.toThrow(/over 50,000,000 values/);
  });

  test("a gzip file that expands too far", async () => {
    const part = gzipSync(Buffer.alloc(2 ** 24));
    const bomb = file("a.csv.gz", Buffer.concat(new Array(1000).fill(part)));
    await expect(read(bomb)).rejects.toThrow("a.csv.gz, expanded, is over the limit of 500 MiB");
  });

  test.each(["a.zip", "a.xlsx", "a.eval"])("%s that states too large a member", async (name) => {
    const member = {"a.zip": "a.csv", "a.xlsx": "xl/a.xml", "a.eval": "samples/1.json"}[name];
    const archive = Buffer.from(zipSync({[member]: new Uint8Array(2 ** 20)}, {level: 0}));
    archive.writeUInt32LE(2 ** 30, archive.lastIndexOf("PK\x01\x02") + 24);
    await expect(read(file(name, archive))).rejects.toThrow(/expanded, is over the limit of 500 MiB/);
  });

  test("a sheet with a stray cell in its far corner", async () => {
    await expect(read(fixture("stray-cell.xlsx"))).rejects.toThrow(/over 50,000,000 cells \(16,384 columns/);
  });
});

describe.skipIf(!hasShared)("Qualtrics exports (skipped without ../shared/data)", () => {
  test.each([
    ["sample", 20, "Q2", ["Hello World!"]],
    ["sample_legacy", 15, "ResponseID", ["R_2YPOQ602ER1jkf1"]],
    ["matrix", 30, "Q2_1", [3, 4, 2, 4, 3]],
    ["no-basis", 49, "Q1", [3, 3, 1, 1, 3, -1, 3, 1, -1, 3, 2, 2, 2, 3, 3]],
  ])("%s", async (name, width, column, values) => {
    const {columns, cells, layout} = await read(shared(`surveys/qualtrics-${name}.csv`));
    expect([layout, columns.size, cells[column]]).toEqual(["Qualtrics", width, values.map(String)]);
  });

  test("questions and row numbers are kept", async () => {
    const {notes, locate} = await read(shared("surveys/qualtrics-sample.csv"));
    expect([notes.get("Q2"), locate(0)]).toEqual([
      "This is a free text question.",
      "surveys/qualtrics-sample.csv, row 4",
    ]);
  });
});

describe.skipIf(!hasShared)("other writers' Parquet (skipped without ../shared/data)", () => {
  const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
  const count = (values) => [true, false, null].map((one) => values.filter((value) => value === one).length);
  test.each([
    [
      "alltypes_plain",
      8,
      11,
      (c) => [c.id[0], c.date_string_col[0], c.timestamp_col[0]],
      [4, "03/01/09", "2009-03-01T00:00:00.000Z"],
    ],
    ["alltypes_plain.snappy", 2, 11, (c) => c.id, [6, 7]],
    ["alltypes_tiny_pages", 7300, 13, (c) => [sum(c.id), sum(c.int_col)], [26_641_350, 32_850]],
    ["datapage_v2.snappy", 5, 5, (c) => [c.a[3], ...c.e], [null, "[1,2,3]", null, null, "[1,2,3]", "[1,2]"]],
    ["delta_length_byte_array", 1000, 1, (c) => c.FRUIT[999], "apple_banana_mango998001"],
    ["byte_stream_split.zstd", 300, 2, (c) => [c.f64[0], sum(c.f64).toFixed(6)], [-1.3065268517353166, "-41.229190"]],
    ["lz4_raw_compressed", 4, 3, (c) => c.v11, [42, 7.7, 42.125, 7.7]],
    ["list_columns", 3, 2, (c) => [...c.int64_list, c.utf8_list[1]], ["[1,2,3]", "[null,1]", "[4]", null]],
    ["int64_decimal", 24, 1, (c) => c.value, Array.from({length: 24}, (_, index) => index + 1)],
    ["rle_boolean_encoding", 68, 1, (c) => count(c.datatype_boolean), [36, 26, 6]],
    ["sort_columns", 6, 2, (c) => [...c.a, c.b.join("")], [null, "2", "1", null, "2", "1", "abcabc"]],
  ])("%s", async (name, rows, width, pick, expected) => {
    const {rowCount, columns, cells} = await read(shared(`parquet/${name}.parquet`));
    expect([rowCount, columns.size, pick(cells)]).toEqual([rows, width, expected]);
  });

  test("delta encodings equal their source's CSV", async () => {
    const [parquet, text] = await readTables(
      [".parquet", "_expect.csv"].map((end) => shared(`parquet/delta_encoding_optional_column${end}`)),
    );
    expect([...parquet.columns.values()]).toEqual([...text.columns.values()].map((cells) => [...cells]));
  });
});
