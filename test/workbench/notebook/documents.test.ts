// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are cells' source

import {createMarkdownIt, parseMarkdown} from "@observablehq/framework/dist/markdown.js";
import fc from "fast-check";
import {describe, expect, test, vi} from "vitest";
import {openDatabase} from "../../../loaders/node-engine.js";
import {checksOf} from "../../../src/engine/fragility.js";
import {loadStudy, STUDY_IDS} from "../../../src/studies/registry.js";
import {kindOf} from "../../../src/tables/schema.js";
import {compile} from "../../../src/workbench/notebook/cells/compile.js";
import {parseCell} from "../../../src/workbench/notebook/cells/parse.js";
import {exampleCells} from "../../../src/workbench/notebook/documents/example.js";
import {exportPage} from "../../../src/workbench/notebook/documents/export-page.js";
import {figureCells} from "../../../src/workbench/notebook/documents/figure-cells.js";
import {fromFile, fromLink, toFile, toLink} from "../../../src/workbench/notebook/documents/format.js";
import {plainSql} from "../../../src/workbench/notebook/documents/literal.js";
import {Notebook} from "../../../src/workbench/notebook/documents/notebook.js";
import {Store} from "../../../src/workbench/notebook/documents/store.js";

const js = (source) => ({kind: "js", source});
const md = (source) => ({kind: "md", source});

function run(cell, scope = {}) {
  const script = parseCell(cell);
  return compile(script)(script.references.map((name) => scope[name]));
}

describe("cells", () => {
  test.each([
    ["({a: 1}) // why", {a: 1}],
    ["{a: 1}", {a: 1}],
    ["const {a, b: [c]} = {a: x, b: [2]} // why", {a: 5, c: 2}],
    ["let n = 0; a: for (const i of [1, 2]) for (;;) { n += i; continue a }\ndo n++; while (n < x)", {n: 5}],
    ["await Promise.resolve(x)", 5],
  ])("%s", async (source, value) => {
    expect(await run(js(source), {x: 5})).toEqual(value);
  });

  test("an endless loop is stopped", async () => {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
    await expect(run(js("while (true);"))).rejects.toThrow("A loop was stopped");
    clock.mockRestore();
  });

  test("Markdown's expressions are those outside code", () => {
    const source = "${a} `${b}` \\${c} ${html`<b>${d}</b>`}\n\n```js\n${e}\n```\n${{f}.f}";
    expect(parseCell(md(source)).references).toEqual(["a", "html", "d", "f"]);
  });

  test.each([
    [js('import x from "y"'), "needs no import"],
    [js("const sql = 1"), "uses the name sql"],
    [js("rows = 1"), "Assignment to external variable"],
    [{kind: "sql", source: "SELECT 1", name: "a = 1; b"}, "cannot name a result"],
    [md("${a b}"), "no closing }"],
  ])("%j is refused", (cell, message) => {
    expect(() => parseCell(cell)).toThrow(message);
  });
});

describe("files and links", () => {
  test("keep any text", () => {
    const source = fc.string({unit: "binary"});
    const cells = fc.array(fc.record({kind: fc.constantFrom("sql", "js", "md"), source}, {noNullPrototype: true}));
    fc.assert(
      fc.property(cells, (given) => {
        expect(fromFile(toFile(given), "a.json")).toEqual(given);
        expect(toLink(given)).toMatch(/^[\w-]+$/);
        expect(fromLink(toLink(given))).toEqual(given);
      }),
      {seed: 1, numRuns: 50},
    );
  });

  const file = (fields) => JSON.stringify({format: "recount-notebook", version: 1, cells: [], ...fields});
  test.each([
    ["", "a.json is not a notebook"],
    ["null", "not a Recount notebook"],
    [file({version: 2}), "has version 2, and needs a site built by a newer Recount"],
    [file({cells: [js(""), {kind: "python", source: ""}]}), "damaged at cell 2, kind"],
    [file({cells: Array(501).fill(js(""))}), "500"],
  ])("bad file %# gets its cause", (text, message) => {
    expect(() => fromFile(text, "a.json")).toThrow(message);
  });

  test("a link that is cut short, or expands too far, is refused", () => {
    expect(() => fromLink(toLink([md("# A title")]).slice(0, -9))).toThrow("cut short");
    expect(() => fromLink(toLink([md("x".repeat(3e6))]))).toThrow("more than a notebook can");
  });
});

describe("saving", () => {
  function setUp() {
    const items = new Map();
    const storage = {
      isFull: false,
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => (storage.isFull ? JSON.parse("full") : items.set(key, value)),
      key: (index) => [...items.keys()][index],
      get length() {
        return items.size;
      },
    };
    const store = new Store(() => storage, "/a/");
    const notebook = Notebook.create(store, [js("1"), js("2"), js("3")], {isTrusted: true});
    const saved = () => Notebook.open(store, notebook.id).cells.map(({source}) => source);
    return {storage, store, notebook, saved, ids: notebook.cells.map(({id}) => id)};
  }

  test("two tabs that hear nothing of each other lose no edit", () => {
    const {store, notebook: one, saved, ids} = setUp();
    one.save();
    const two = Notebook.open(store, one.id);
    one.edit(ids[0], {source: "one"});
    two.insert(js("new"));
    one.delete(ids[1]);
    two.edit(ids[1], {source: "two"});
    one.move(ids[2], -1);
    expect(saved()).toEqual(["one", "3", "two", "new"]);
  });

  test("deleted cells return to their places after a reload", () => {
    const {store, notebook, saved, ids} = setUp();
    notebook.delete(ids[1]);
    notebook.delete(ids[0]);
    const reloaded = Notebook.open(store, notebook.id);
    while (reloaded.canRestore) reloaded.restore();
    expect(saved()).toEqual(["1", "2", "3"]);
  });

  test("edits made while storage is full are kept, and saved later", () => {
    const {storage, notebook, saved, ids} = setUp();
    notebook.save();
    storage.isFull = true;
    notebook.edit(ids[0], {source: "a"});
    notebook.edit(ids[1], {source: "b"});
    expect(notebook.state).toBe("unsaved");
    storage.isFull = false;
    notebook.save();
    expect(saved()).toEqual(["a", "b", "3"]);
  });

  test("another site on the same host has its own list", () => {
    const {storage, store, notebook} = setUp();
    expect(store.list()).toEqual([]);
    notebook.save();
    expect([store.list().length, new Store(() => storage, "/").list().length]).toEqual([1, 0]);
  });
});

describe("an exported page", () => {
  const names = {importable: ["Plot", "d3", "sql", "table", "tabulated"], builtIn: ["display", "view"]};
  const parsed = (cells) => parseMarkdown(exportPage(cells, names), {md: createMarkdownIt(), path: "/pages/a"});

  test("runs in Framework what ran in the notebook, and nothing else", () => {
    const {code, body, title} = parsed([
      md(
        '# A: "title"\n<script>a()</script> `<b>` ${1<table}\n\n```js\nb()\n```\n\n> ```sql\n> c\n> ```\n\n~~~js\nd()',
      ),
      js("const table = `\n```.length\n`;".replace("```", "\\`\\`\\`")),
      js("/*\n```\n*/ d3.range(table)"),
      {kind: "sql", name: "rows", source: "SELECT ${table}"},
    ]);
    expect(title).toBe('A: "title"');
    expect(body).not.toMatch(/<script|SyntaxError/);
    expect(body).toContain("<code>&lt;b&gt;</code>");
    expect(code.map(({node}) => node.references.map(({name}) => name).join(" "))).toEqual([
      "",
      "table",
      "",
      "tabulated d3 table",
      "sql table display tabulated",
    ]);
    expect(code[0].node.declarations.map(({name}) => name)).toEqual(["d3", "sql", "tabulated"]);
  });

  test("is refused where it would not build", () => {
    expect(() => parsed([md(""), js("_.sum([])")])).toThrow("Cell 2 cannot be exported. No cell defines _.");
    expect(() => parsed([js("1 +")])).toThrow("Cell 1 cannot be exported");
  });
});

describe.each(STUDY_IDS)("the %s study", async (id) => {
  const found = {columns: {item: "label", arm: "label", score: "number"}, levels: {arm: ["x"]}};
  const design = id === "experiment" ? {item: "item", factors: "arm", outcomes: {score: "score"}, found} : undefined;
  const study = await loadStudy({study: id, design});
  const tables = Object.keys(study.tables).map((name) => ({name, rows: 1}));
  const entry = {name: "2-b", study: id, design, title: "${title}", origin: {kind: "simulated"}, tables};
  const hostile = "\"'`\\${alert(1)}\n</script>";

  test("has cells for each figure, in which a link's text stays text", async () => {
    const view = {preset: "as-published", filters: {[study.filters[0].column]: {without: [hostile]}}};
    const targets = [
      ...Object.entries(study.figures).map(([figure, drawn]) => [{figure}, drawn, {}]),
      ...Object.entries(checksOf(study)).map(([check, {figure}]) => {
        const target = {check, subject: {[hostile]: hostile}};
        return [target, figure, target];
      }),
    ];
    for (const [target, {shows, chart, title}, asked] of targets) {
      const cells = figureCells(study, entry, target, view);
      const used = new Set(cells.flatMap((cell) => parseCell(cell).references));
      expect([...used].sort()).toEqual(["analyse", "results", "shown", "sql"]);
      const [analysis, selection, drawing] = cells.filter(({kind}) => kind === "js");
      const echo = (...given) => given;
      expect(await run(analysis, {analyse: echo})).toEqual({results: ["2-b", {...view, ...asked}]});
      expect(await run(selection, {results: {select: echo}})).toEqual({shown: [shows]});
      expect((await run(drawing, {results: {chart: echo}}))[1]).toEqual({title, ...chart});
    }
  });

  test("has a worked example whose query runs on its tables", async () => {
    const database = await shared();
    database.execute('DROP SCHEMA IF EXISTS "2-b" CASCADE; CREATE SCHEMA "2-b"');
    for (const [name, {row}] of Object.entries(study.tables)) {
      const columns = Object.entries(row.shape).map(([key, type]) => `${kindOf(type) === "text" ? "'x'" : 1} "${key}"`);
      database.execute(`CREATE TABLE "2-b".${name} AS SELECT ${columns}`);
    }
    for (const rows of [1, 0]) {
      const cells = await exampleCells([{...entry, tables: tables.map(({name}) => ({name, rows}))}]);
      expect(cells.flatMap((cell) => parseCell(cell).references)).not.toContain("title");
      const {source} = cells.find(({name}) => name === "rows");
      expect(source.includes('"2-b"')).toBe(rows > 0);
      const {model, cluster, ...rest} = database.query(source).columns;
      expect([model, cluster, ...Object.values(rest)]).toEqual([
        expect.anything(),
        expect.anything(),
        expect.any(Float64Array),
      ]);
    }
  });
});

let opened = null;
function shared() {
  opened ??= openDatabase();
  return opened;
}

test("a value that looks like an expression stays the same text in a cell's SQL", () => {
  expect(plainSql(`model = 'a$\{b}' LIMIT 1`)).toBe("model = 'a$' || '{b}' LIMIT 1");
});
