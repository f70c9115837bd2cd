import {execFile} from "node:child_process";
import {chmodSync, existsSync, readFileSync} from "node:fs";
import {delimiter, dirname, join} from "node:path";
import {promisify} from "node:util";
import {globSync} from "tinyglobby";
import {expect, onTestFinished, test} from "vitest";
import {CLI, folderWith, ROOT} from "../support/cli.js";
import {startModelServer} from "../support/model-server.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the tutorials' commands run as they are printed", async () => {
  const server = await startModelServer((_, {text}) =>
    JSON.stringify({clarity: 1 + (text.length % 7), interest: 1 + (text.length % 5)}),
  );
  const folder = folderWith({"bin/recount": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`});
  onTestFinished(() => {
    server.close();
    folder.remove();
  });
  chmodSync(join(folder.path, "bin/recount"), 0o755);
  const text = read("docs/tutorial-authors.md") + read("docs/tutorial-reviewers.md");
  const blocks = [
    ...text.replace("http://127.0.0.1:8080/v1", server.url).matchAll(/^```\w+(?: title="(.*)")?\n([^`]*)```/gm),
  ];
  const steps = blocks.map(([, file, code]) =>
    file ? `mkdir -p ${dirname(file)}\ncat > ${file} <<'END'\n${code}END\n` : code,
  );
  const env = {...process.env, PATH: join(folder.path, "bin") + delimiter + process.env.PATH};
  const {stdout} = await promisify(execFile)("sh", ["-ec", steps.join("")], {
    cwd: folder.path,
    env,
    maxBuffer: 2 ** 26,
  });
  expect(stdout).toContain("Over 50 other fold seeds");
  expect(stdout).toContain("recorded data");
  expect(server.requests).toHaveLength(20);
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
