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
    const judgements = await checkClaims(project.claims, entries, async (entry, view, {part}) => {
      const own = built[entries.indexOf(entry)];
      if (part) return (await workspace.engineFor(own)).analyse(entry.name, view, {part});
      return (await workspace.analyse(own, view)).analysis;
    });
    return {built, judgements};
  });
}
