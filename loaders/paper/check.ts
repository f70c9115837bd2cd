import type {Judgement} from "../../src/publish/claims/claim.js";
import {checkManuscript} from "../../src/publish/paper/check.js";
import type {Checked} from "../../src/publish/paper/verdict.js";
import {loadStudy} from "../../src/studies/registry.js";
import {buildAndCheck} from "../check.js";
import type {Project} from "../project.js";
import type {BuiltEntry} from "../workspace.js";
import {readManuscript} from "./read.js";

export interface PaperCheck {
  built: BuiltEntry[];
  judgements: Judgement[];
  checked: Checked[];
  unread: string[];
}

/** The verdict on each of the project's claims, and on each number in a manuscript. */
export async function checkWithPaper(project: Project, path: string): Promise<PaperCheck> {
  const {manuscript, unread} = readManuscript(project, path);
  const {built, judgements} = await buildAndCheck(project);
  const analysed = await Promise.all(built.map(async (one) => ({...one, study: await loadStudy(one.entry)})));
  return {built, judgements, checked: checkManuscript(manuscript, analysed, judgements), unread};
}
