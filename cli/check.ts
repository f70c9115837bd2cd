import {stripVTControlCharacters} from "node:util";
import {buildAndCheck} from "../loaders/check.js";
import {PROJECT_FILE, projectFolder, readProject} from "../loaders/project.js";
import {countPending} from "../src/engine/shortfall.js";
import {claimedText, type Judgement, tally} from "../src/publish/claims/claim.js";
import {plural} from "../src/study/format.js";
import {InputError} from "../src/tables/input-error.js";

export async function run(folder: string | undefined, {json}: {json?: boolean}): Promise<void> {
  const project = await readProject(projectFolder(folder));
  // A check of nothing must not pass in CI.
  if (project.claims.length === 0) {
    throw new InputError(`${PROJECT_FILE} has no \`claims:\`. On the site, choose a number and then "Copy as claim".`);
  }
  const studies = project.studies.filter(
    ({name, collect}) => collect || project.claims.some(({entry}) => entry === name),
  );
  const {built, judgements} = await buildAndCheck({...project, studies});
  const claims = judgements.map(({claim, ...outcome}) => ({
    id: claim.id,
    where: claim.where,
    study: claim.entry,
    printed: claimedText(claim),
    ...outcome,
  }));
  const lines = [...judgements.map(reportOf), "", `${plural(judgements.length, "claim")}: ${tally(judgements)}.`];
  console.log(json ? JSON.stringify({claims}, null, 1) : stripVTControlCharacters(lines.join("\n")));
  const unfinished = built.filter(({entry}) => countPending(entry.responses) > 0).map(({entry}) => entry.name);
  for (const name of unfinished) console.error(`error: ${name} is not fully collected. Run \`recount collect\`.`);
  if (unfinished.length > 0 || judgements.some(({verdict}) => verdict !== "match")) process.exitCode = 1;
}

/** For commands that go on regardless. */
export function warnOfClaims(judgements: readonly Judgement[]): void {
  if (judgements.every(({verdict}) => verdict === "match")) return;
  console.error(`warning: of the claims, ${tally(judgements)}. Run \`recount check\` to see which.`);
}

function reportOf({claim, verdict, found, reason}: Judgement): string {
  const indent = 18;
  const details = [verdict !== "match" && found && `the data give ${found}`, reason].filter(Boolean).join(": ");
  const line = `${verdict.padEnd(indent)}${claim.where}, ${claim.id}: ${claimedText(claim)}`;
  return details ? `${line}\n${" ".repeat(indent)}${details}` : line;
}
