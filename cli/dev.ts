import {projectFolder, readProject} from "../loaders/project.js";
import {previewSite} from "../site/preview.js";

export async function run(folder: string | undefined, options: {port?: string; open?: boolean}): Promise<void> {
  process.exitCode = await previewSite(await readProject(projectFolder(folder)), options);
}
