import {randomUUID} from "node:crypto";
import {mkdir, rename} from "node:fs/promises";
import {availableParallelism, constants, setPriority} from "node:os";
import {dirname, join} from "node:path";
import {writeContent} from "../loaders/content.js";
import type {EntrySpec} from "../loaders/project-schema.js";
import {type BuiltEntry, withWorkspace} from "../loaders/workspace.js";
import {type Failure, MANIFEST_FILE, type Pending} from "../src/publish/manifest.js";
import {messageOf} from "../src/tables/input-error.js";
import {entryFiles, type Files, manifestOf, resultFiles, stagedProject, withVersion} from "./archive.js";

const isSimulated = ({simulate, data}: EntrySpec): number => Number(Boolean(simulate) || data?.kind === "simulated");

/** A page may ask for a file at any moment, so none is ever half written. */
async function write(stage: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = join(stage, "src/data/results", name);
    await mkdir(dirname(path), {recursive: true});
    const draft = join(stage, randomUUID());
    writeContent(draft, content);
    await rename(draft, path);
  }
}

/** Puts one notice in the place of each of the JSON files among `names`. */
export function writeNotice(stage: string, names: string[], notice: Failure | Pending): Promise<void> {
  const bytes = Buffer.from(JSON.stringify(notice));
  return write(
    stage,
    withVersion(Object.fromEntries(names.filter((name) => name.endsWith(".json")).map((name) => [name, bytes]))),
  );
}

/**
 * Runs in a process of its own, and so with the code as it is now. On a preview's first run, pages are
 * waiting, and get each entry as soon as it is ready. After that, a new version has them reload.
 */
export async function writeResults(stage: string, isFirst: boolean): Promise<void> {
  try {
    const project = await stagedProject(stage);
    const entries: BuiltEntry[] = [];
    // One core is left to serving the pages.
    await withWorkspace(async (workspace) => {
      // The home page opens with real data, where a project has any.
      for (const spec of project.studies.toSorted((a, b) => isSimulated(a) - isSimulated(b))) {
        const pending = `Analysing ${spec.name} (${entries.length + 1} of ${project.studies.length})…`;
        if (isFirst) {
          console.error(pending);
          await write(stage, {
            [MANIFEST_FILE]: Buffer.from(JSON.stringify({...(await manifestOf(project, entries)), pending})),
          });
        }
        entries.push(await workspace.build(project.folder, spec));
        if (!isFirst) continue;
        await write(stage, entryFiles(entries[entries.length - 1]));
        if (entries.length > 1) continue;
        // Serving the first page comes before the other studies. On Linux, only new threads take the lower priority.
        setPriority(constants.priority.PRIORITY_LOW);
        workspace.close();
      }
    }, availableParallelism() - 1);
    const files = await resultFiles(
      project,
      project.studies.flatMap(({name}) => entries.filter(({entry}) => entry.name === name)),
    );
    await write(stage, isFirst ? files : withVersion(files));
    if (isFirst) console.error("All studies are ready.");
  } catch (error) {
    process.send?.(messageOf(error));
  }
}
