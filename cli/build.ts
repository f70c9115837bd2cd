import {resolve} from "node:path";
import {projectFolder, readProject} from "../loaders/project.js";
import {buildSite} from "../loaders/site/build.js";

export async function run(folder: string | undefined, {out}: {out: string}): Promise<void> {
  await buildSite(await readProject(projectFolder(folder)), resolve(out));
  console.log(`Built the site in ${out}. Any static file server can serve it.`);
}
