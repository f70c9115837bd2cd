import {resolve} from "node:path";
import {withFreshOutputs} from "../loaders/kept-outputs.js";
import {projectFolder, readProject} from "../loaders/project.js";
import {dataLoaderOutputs} from "../loaders/sources.js";
import {buildSite} from "../site/build.js";
import {collectForBuild} from "./collect.js";

interface Options {
  out: string;
  yes?: boolean;
  offline?: boolean;
}

export async function run(folder: string | undefined, {out, ...options}: Options): Promise<void> {
  const project = await readProject(projectFolder(folder));
  const outputs = await dataLoaderOutputs(project.folder, project.studies);
  if (options.offline) for (const output of outputs) await output.require();
  await withFreshOutputs(options.offline ? [] : outputs, () =>
    buildSite(project, resolve(out), () => collectForBuild(project, options)),
  );
  console.log(`Built the site in ${out}. Any static file server can serve it.`);
}
