import {execFileSync} from "node:child_process";
import {existsSync} from "node:fs";
import {join} from "node:path";
import {gzipSync} from "node:zlib";
import {zipSync} from "fflate";
import {afterEach, expect, test, vi} from "vitest";
import {sha256} from "../../loaders/hash.js";
import {readProject} from "../../loaders/project.js";
import {findLeaks} from "../../site/bundle/leaks.js";
import {identitiesOf, keysOf} from "../../site/bundle/secrets.js";
import {recount} from "../support/cli.js";
import {templateProject} from "../support/template.js";

const PAPER = `authors:
  - {name: Zoë Q. Placeholder, affiliation: [Sample University, SAMPL], url: "https://www.example.org/~zp/"}
  - {name: Testa Long}
  - 测试名
  - Testa Li
  - Ng, Testa
  - Testa Madeup, Jr.
anonymous: {forbid: [Project Nightjar], allow: [Long]}
models:
  own: {server: vllm, url: "http://gpu7.lab.example:8000/v1", key: LAB_ACCESS}
  local: {server: llama.cpp}
  hosted: {server: anthropic}
`;
const KEY = "0123456789abcdefXYZ";

afterEach(() => vi.unstubAllEnvs());

async function secrets() {
  const {path, edit} = templateProject();
  edit("recount.yaml", (text) => text + PAPER);
  execFileSync("git", ["init", "-q"], {cwd: path});
  execFileSync("git", ["remote", "add", "origin", "git@forge.example:samplelab/appendix.git"], {cwd: path});
  for (const [name, value] of Object.entries({HOME: "/home/zplace", USER: "zplace", LAB_ACCESS: KEY}))
    vi.stubEnv(name, value);
  const project = await readProject(path);
  return [...keysOf(project), ...(await identitiesOf(project))];
}

const leaksIn = async (content, {name = "site/pages/a.html", inputs = []} = {}) =>
  (await findLeaks([[name, Buffer.from(content)]], await secrets(), inputs)).join("\n");

test.each([
  ["by ZOE PLACEHOLDER", "the author"],
  ["Placeholder, Zoë", "the author"],
  ["zoe_placeholder2", "the author"],
  ["ZoePlaceholder", "the author"],
  ['"Dear\\nZo\\u00eb\\nplaceholder"', "the author"],
  ["<b>Zo&euml;</b>&nbsp;placeholder", "the author"],
  ["?q=Zo%C3%AB%20placeholder", "the author"],
  ["作者是测试名和", "the author"],
  ["as Placeholder (2026) found", "the surname"],
  ["thanks to Li for", 'the surname "Li"'],
  ["Ng and others", 'the surname "Ng"'],
  ["as Madeup showed", 'the surname "Madeup"'],
  ["from madeup_results.csv we", 'the surname "Madeup"'],
  ["run-li-2", 'the surname "Li"'],
  ["see /Users/someone/ckpt", "the home path"],
  ["at sample  university", "the affiliation"],
  ["at SAMPL.", "the affiliation"],
  ["see example.org/~zp", "the author's address"],
  ["project-nightjar", "the listed name"],
  ["run by zplace", "the user name"],
  ["C:\\\\home\\\\zplace\\\\models", "the home path"],
  ["https://forge.example/samplelab/appendix", "the git remote"],
  ["samplelab.pages.example", "the git remote's owner"],
  ["connect to gpu7.lab.example failed", "the endpoint"],
  [`Bearer ${KEY}`, "the value of LAB_ACCESS"],
  [`sk-${"aB3".repeat(14)}`, "what looks like an API key"],
])("%s is found", async (text, kind) => {
  const leaks = await leaksIn(text);
  expect(leaks).toContain(`: ${kind}`);
  expect(leaks).not.toContain(KEY);
});

test("ordinary words, allowed names and loopback are let through", async () => {
  expect(await leaksIn("A placeholder sample of Long answers from 127.0.0.1 at a university; SAMPLES")).toBe("");
  expect(await leaksIn("<ul><li>A list, by Sammy Jr.</li></ul>")).toBe("");
});

test("names are found in packed files, in UTF-16 and in files' names", async () => {
  const text = Buffer.from("\uFEFFTesta Long", "utf16le");
  expect(await leaksIn(gzipSync(zipSync({"doc/core.xml": text})))).toMatch(/in doc\/core.xml: the author "Testa Long"/);
  expect(await leaksIn("", {name: "site/_file/pages/testa-long.png"})).toMatch(/its name: the author/);
  expect(await leaksIn("", {name: "site/_file/pages/notes by madeup.png"})).toMatch(/its name: the surname/);
});

test("a page may not carry a source file in, even packed", async () => {
  const inputs = [{name: "raw", sha256: [sha256("id,email\n")]}];
  expect(await leaksIn(gzipSync("id,email\n"), {inputs})).toMatch(/a copy of a file of the source raw/);
});

test("an anonymous bundle with a name planted inside Parquet is refused, and nothing is written", async () => {
  const {path, edit} = templateProject();
  edit("recount.yaml", (text) => text + PAPER);
  edit("data/model_scores.csv", (text) => text.replaceAll(",g007,", ",pilot by testa.long,"));
  const {status, stderr} = await recount(["bundle", "--anonymous", "--out", "a.zip"], {cwd: path});
  expect(status).toBe(1);
  expect(stderr).toContain('ratings/model_scores.parquet, column group: the author "Testa Long"');
  expect(existsSync(join(path, "a.zip"))).toBe(false);
});

test("a provider's usual host names nobody", async () => {
  expect(await leaksIn("Called at api.anthropic.com and 127.0.0.1.")).toBe("");
});
