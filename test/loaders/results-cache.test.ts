import {existsSync, rmSync, utimesSync} from "node:fs";
import {expect, onTestFinished, test, vi} from "vitest";
import {readContent} from "../../loaders/content.js";
import {cached} from "../../loaders/results-cache.js";
import {folderWith} from "../support/cli.js";

test("a value's files last as long as it does, and a lost one is made again", async () => {
  const folder = folderWith({});
  vi.stubEnv("RECOUNT_CACHE", folder.path);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    folder.remove();
  });
  let computed = 0;
  const fileOf = (text) =>
    cached("slot", text, async (keep) => {
      computed++;
      return keep([...text].map((letter) => Buffer.from(letter)));
    });
  const first = await fileOf("abc");
  // The first example in FIPS 180-2.
  expect(first.sha256).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  expect([await fileOf("abc"), computed]).toEqual([first, 1]);
  rmSync(first.path);
  expect([String(readContent(await fileOf("abc"))), computed]).toEqual(["abc", 2]);
  utimesSync(first.path, 0, 0);
  const second = await fileOf("de");
  expect([first, second].map(({path}) => existsSync(path))).toEqual([false, true]);
});
