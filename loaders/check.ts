import {checkClaims} from "../src/publish/claims/check.js";
import type {Judgement} from "../src/publish/claims/claim.js";
import type {Project} from "./project.js";
import {type BuiltEntry, withWorkspace} from "./workspace.js";

/** Every entry's tables and default estimates, and the verdict on every claim. */
export function buildAndCheck(project: Project): Promise<{built: BuiltEntry[]; judgements: Judgement[]}> {
  return withWorkspace(async (workspace) => {
    const built: BuiltEntry[] = [];
    for (const spec of project.studies) built.push(await workspace.build(project.folder, spec));
    const entries = built.map(({entry}) => entry);
    const judgements = await checkClaims(project.claims, entries, async (entry, view) => {
      const results = await workspace.analyse(built[entries.indexOf(entry)], view);
      return results.analysis;
    });
    return {built, judgements};
  });
}
