import {resolve} from "node:path";
import {type Manuscript, passagesOf, type Run} from "../../src/publish/paper/manuscript.js";
import type {Project} from "../project.js";
import {append} from "./runs.js";

/** The file that was asked for, or else the one that the project names, if any. */
export function manuscriptPath({folder, paper}: Project, asked?: string): string | undefined {
  return asked === undefined ? paper.file && resolve(folder, paper.file) : resolve(asked);
}

/** The project's manuscript as the site holds it: with no names of files, which stay with the author. */
export async function publishedManuscript(project: Project): Promise<Manuscript> {
  const {readManuscript} = await import("./read.js");
  const {manuscript} = readManuscript(project, manuscriptPath(project) as string);
  for (const runs of manuscript.blocks.flatMap(passagesOf)) {
    const merged: Run[] = [];
    for (const {text, file, line, ...style} of runs) append(merged, text, {file: "", line: 0}, style);
    runs.splice(0, runs.length, ...merged);
  }
  return manuscript;
}
