import {checkClaims} from "../src/publish/claims/check.js";
import type {Judgement} from "../src/publish/claims/claim.js";
import {checkManuscript} from "../src/publish/paper/check.js";
import type {Checked} from "../src/publish/paper/verdict.js";
import {loadStudy} from "../src/studies/registry.js";
import type {Study} from "../src/study/study.js";
import type {Project} from "./project.js";
import {type BuiltEntry, withWorkspace} from "./workspace.js";

export interface CheckedProject {
  built: (BuiltEntry & {study: Study})[];
  judgements: Judgement[];
  /** The manuscript's numbers, and the places in it where some may have been passed over. */
  checked: Checked[];
  unread: string[];
}

/** Every entry's tables and default estimates, and the verdict on every claim and on each number in the manuscript at `path`. */
export async function buildAndCheck(project: Project, path?: string): Promise<CheckedProject> {
  // The parsers load only for a project that needs them.
  const {manuscript, unread = []} = path ? (await import("./paper/read.js")).readManuscript(project, path) : {};
  return withWorkspace(async (workspace) => {
    const built: CheckedProject["built"] = [];
    for (const spec of project.studies) {
      const one = await workspace.build(project.folder, spec);
      built.push({...one, study: await loadStudy(one.entry)});
    }
    const entries = built.map(({entry}) => entry);
    const judgements = await checkClaims(project.claims, entries, async (entry, view, {part}) => {
      const own = built[entries.indexOf(entry)];
      if (part) return (await workspace.engineFor(own)).analyse(entry.name, view, {part});
      return (await workspace.analyse(own, view)).analysis;
    });
    return {built, judgements, checked: manuscript ? checkManuscript(manuscript, built, judgements) : [], unread};
  });
}
