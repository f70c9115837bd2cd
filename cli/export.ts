import {resolve} from "node:path";
import {projectFolder, readProject} from "../loaders/project.js";
import {exportProject, KEYED_FILE, MACROS_FILE} from "../site/export/export.js";
import {plural} from "../src/study/format.js";
import {InputError} from "../src/tables/input-error.js";
import {warnOfClaims} from "./check.js";

interface Options {
  out: string;
  width?: number;
  font?: string;
}

const [LEAST_WIDTH, MOST_WIDTH] = [280, 2000];

export async function run(folder: string | undefined, {out, width, font}: Options): Promise<void> {
  if (width !== undefined && (width < LEAST_WIDTH || width > MOST_WIDTH)) {
    throw new InputError(`--width is in pixels, 96 to an inch. Give ${LEAST_WIDTH} to ${MOST_WIDTH}.`);
  }
  const project = await readProject(projectFolder(folder));
  const {files, judgements, faults, leftOut} = await exportProject(project, resolve(out), {width, font});
  console.log(
    `Wrote ${plural(files.length, "file")} in ${out}: figures/, tables/, rows/, ${KEYED_FILE} and ${MACROS_FILE}.`,
  );
  if (leftOut > 0)
    console.error(
      `warning: LaTeX cannot hold them all, so ${KEYED_FILE} lacks the ${plural(leftOut, "most detailed estimate")}. A claim gives any of them a macro.`,
    );
  warnOfClaims(judgements);
  if (faults.length > 0) throw new InputError(`Some figures have no PDF or PNG.\n${faults.join("\n")}`);
}
