import {readProject} from "../../loaders/project.js";
import {readSources} from "../../loaders/sources.js";
import {Workspace} from "../../loaders/workspace.js";
import {folderWith} from "./cli.js";

/** One database and one worker for all the tests of a process, which end with it: much quicker than the command line. */
export const workspace = new Workspace(1);

export async function importEntry(folder, index = 0) {
  const spec = (await readProject(folder)).studies[index];
  return workspace.import(spec, await readSources(folder, spec.sources));
}

/** Imports and analyses a project that has these files and this one entry, whose sources default to all the files. */
export async function analyseFiles(files, entry, view = {}) {
  const studies = [{sources: {files: Object.keys(files)}, ...entry}];
  const folder = folderWith({...files, "recount.yaml": JSON.stringify({version: 1, title: "Test", studies})});
  try {
    const imported = await importEntry(folder.path);
    return {...imported, ...(await workspace.analyse(imported, view))};
  } finally {
    folder.remove();
  }
}
