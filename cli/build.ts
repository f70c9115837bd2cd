import {resolve} from "node:path";
import {projectFolder, readProject} from "../loaders/project.js";
import {buildSite} from "../site/build.js";
import {collectForBuild} from "./collect.js";

interface Options {
  out: string;
  yes?: boolean;
  offline?: boolean;
}

export async function run(folder: string | undefined, {out, ...options}: Options): Promise<void> {
  const project = await readProject(projectFolder(folder));
  await buildSite(project, resolve(out), () => collectForBuild(project, options));
  console.log(`Built the site in ${out}. Any static file server can serve it.`);
}
