import {resolve} from "node:path";
import {projectFolder, readProject} from "../loaders/project.js";
import {writeBundle} from "../site/bundle/bundle.js";
import {plural} from "../src/study/format.js";
import {InputError, listed} from "../src/tables/input-error.js";
import {warnOfClaims} from "./check.js";

export async function run(folder: string | undefined, options: {out: string; anonymous?: boolean}): Promise<void> {
  const {out, anonymous = false} = options;
  if (!/\.zip$/i.test(out)) throw new InputError(`--out must name a .zip file, not ${out}.`);
  const project = await readProject(projectFolder(folder));
  const {bytes, judgements, wrong, opaque} = await writeBundle(project, resolve(out), anonymous);
  console.log(`Wrote ${out} (${(bytes / 1e6).toFixed(1)} MB). Reviewers unpack it and open index.html.`);
  if (anonymous && opaque.length > 0) console.error(`warning: look at these yourself, for names: ${listed(opaque)}.`);
  warnOfClaims(judgements);
  if (wrong > 0)
    console.error(
      `warning: reviewers will see ${plural(wrong, "wrong number")} in the paper. Run \`recount check\` to see where.`,
    );
}
