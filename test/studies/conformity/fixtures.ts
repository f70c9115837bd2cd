import {readFileSync} from "node:fs";
import {join} from "node:path";
import {gunzipSync} from "node:zlib";
import {expect} from "vitest";
import {select} from "../../../src/study/estimate.js";
import {ROOT} from "../../support/cli.js";

export const FIXTURES = join(ROOT, "test/fixtures/conformity");

/** The golden trials are synthetic, and their expected values come from an independent implementation. */
export const golden = (name) => gunzipSync(readFileSync(join(FIXTURES, `${name}.gz`))).toString();

/** The one estimate that matches. */
export function only({estimates}, measure, by = {}) {
  const found = select(estimates, {measure, ...by});
  expect(found, `${measure} ${JSON.stringify(by)}`).toHaveLength(1);
  return found[0];
}
