import {execFile} from "node:child_process";
import {chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync} from "node:fs";
import {delimiter, dirname, join} from "node:path";
import {promisify} from "node:util";
import {globSync} from "tinyglobby";
import {expect, onTestFinished, test} from "vitest";
import {parse} from "yaml";
import {CLI, folderWith, ROOT} from "../support/cli.js";
import {startModelServer} from "../support/model-server.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the tutorials' commands run as they are printed", async () => {
  const server = await startModelServer(() => "It is 42.");
  const folder = folderWith({"bin/recount": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`});
  onTestFinished(() => {
    server.close();
    folder.remove();
  });
  chmodSync(join(folder.path, "bin/recount"), 0o755);
  mkdirSync(join(folder.path, "checkout"));
  symlinkSync(join(ROOT, "data"), join(folder.path, "checkout/data"));
  const text = read("docs/tutorial-authors.md") + read("docs/tutorial-reviewers.md");
  const blocks = [
    ...text.replace("http://127.0.0.1:8080/v1", server.url).matchAll(/^```\w+(?: title="(.*)")?\n([^`]*)```/gm),
  ];
  const steps = blocks.map(([, file, code]) =>
    file ? `mkdir -p ${dirname(file)}\ncat > ${file} <<'END'\n${code}END\n` : code,
  );
  const env = {...process.env, PATH: join(folder.path, "bin") + delimiter + process.env.PATH};
  const {stdout} = await promisify(execFile)("sh", ["-ec", steps.join("")], {
    cwd: join(folder.path, "checkout"),
    env,
    maxBuffer: 2 ** 26,
  });
  expect(stdout).toContain("Recorded: 1,800 responses. Nothing is pending.");
  expect(stdout).toMatch(/correct +local +polite +33\.3%/);
  expect(server.requests).toHaveLength(6);
});

test("the tutorial prints the project file, which is short and is the default project's first study", () => {
  const own = read("data/experiment-recorded/recount.yaml");
  expect(read("docs/tutorial-authors.md")).toContain(`\n${own}\`\`\``);
  expect(own.split("\n").length).toBeLessThan(40);
  const [{collect, design}] = parse(own).studies;
  expect(parse(read("data/recount.yaml")).studies[0]).toMatchObject({collect, design});
});

test("links between the docs lead somewhere", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = globSync(["*.md", "docs/*.md", "examples/*/README.md"], {cwd: ROOT}).flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(
    links.filter(
      ({target, anchor}) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});
