import {basename} from "node:path";
import {readProject} from "../loaders/project.js";
import {withWorkspace} from "../loaders/workspace.js";
import {InputError, listed} from "../src/tables/input-error.js";
import {projectText} from "../src/workbench/drop/project-text.js";
import {EXPERIMENT} from "../src/workbench/drop/recipe.js";
import {writeProject} from "./new-project.js";
import {propose} from "./proposal.js";

/** A project for results that exist. The files stay where they are. */
export async function initFrom(folder: string, paths: string[]): Promise<void> {
  const {design, sources} = await propose(EXPERIMENT, folder, paths);
  if (!design) throw new InputError(`${listed(paths, 3)} holds no results. Name a table of scores, or logs.`);
  const text = projectText(basename(folder), design.recipe);
  await writeProject(folder, {"recount.yaml": text});
  console.log(`${design.summary} Wrote this recount.yaml in ${folder}:\n\n${text}`);
  const [spec] = (await readProject(folder)).studies;
  await withWorkspace((workspace) => workspace.import(spec, sources));
  console.log("Check the design, which was read from the values. Then run `recount dev` there.");
}
