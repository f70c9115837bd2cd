import {stripVTControlCharacters} from "node:util";
import {buildAndCheck} from "../loaders/check.js";
import {manuscriptPath} from "../loaders/paper/published.js";
import {writeClaims} from "../loaders/paper/write-claims.js";
import {PROJECT_FILE, projectFolder, readProject} from "../loaders/project.js";
import {countPending} from "../src/engine/shortfall.js";
import {claimedText, type Judgement, tally} from "../src/publish/claims/claim.js";
import {draftClaims} from "../src/publish/paper/draft.js";
import {placeText} from "../src/publish/paper/manuscript.js";
import {describeNumber, explanationOf, type PaperNumber, tallyNumbers} from "../src/publish/paper/report.js";
import {plural} from "../src/study/format.js";
import {InputError} from "../src/tables/input-error.js";

interface Options {
  json?: boolean;
  /** True where the flag has no file. */
  paper?: string | true;
  write?: boolean;
  ifAny?: boolean;
}

export async function run(folder: string | undefined, {json, paper, write, ifAny}: Options): Promise<void> {
  const project = await readProject(projectFolder(folder));
  const path = manuscriptPath(project, paper === true ? undefined : paper);
  if (!path && (paper || write))
    throw new InputError(`Name the manuscript: --paper main.tex, or \`paper: main.tex\` in ${PROJECT_FILE}.`);
  if (!path && project.claims.length === 0) {
    if (ifAny) return console.error("There are no claims to check yet.");
    throw new InputError(
      `${PROJECT_FILE} has no \`claims:\`. Check your manuscript with --paper main.tex, or use "Copy as claim" on the site.`,
    );
  }
  const studies = project.studies.filter(
    ({name, collect}) => path || collect || project.claims.some(({entry}) => entry === name),
  );
  let {built, judgements, checked, unread} = await buildAndCheck({...project, studies}, path);
  if (write) {
    const drafts = draftClaims(checked);
    const added = await writeClaims(project, drafts);
    console.error(`Wrote ${plural(drafts.length, "claim")} in ${PROJECT_FILE} (${added} new).`);
    ({judgements} = await buildAndCheck(await readProject(project.folder)));
  }
  const numbers = checked.map(describeNumber);
  const claims = judgements.map(({claim, ...outcome}) => ({
    id: claim.id,
    where: claim.where,
    study: claim.entry,
    printed: claimedText(claim),
    ...outcome,
  }));
  const lines = [
    // Beside the manuscript's own lines, a claim that matches would say the same again.
    ...judgements.filter(({verdict}) => !path || verdict !== "match").map(reportOf),
    ...numbersReport(numbers),
    "",
    ...(judgements.length > 0 ? [`${plural(judgements.length, "claim")}: ${tally(judgements)}.`] : []),
    ...(path ? [`${plural(numbers.length, "number")} in the paper: ${tallyNumbers(numbers)}.`] : []),
  ];
  const report = {claims, ...(path && {paper: {version: 1, numbers, unread}})};
  console.log(json ? JSON.stringify(report, null, 1) : stripVTControlCharacters(lines.join("\n")));
  for (const warning of unread) console.error(`warning: ${stripVTControlCharacters(warning)}`);
  const isChecked =
    judgements.length > 0 || numbers.some(({verdict}) => verdict === "confirmed" || verdict === "wrong");
  const errors = [
    ...built.flatMap(({entry}) =>
      countPending(entry.responses) > 0 ? `${entry.name} is not fully collected. Run \`recount collect\`.` : [],
    ),
    ...(isChecked
      ? []
      : ["no number was linked, so nothing was checked. Give the paper's words for the levels under `paper.names`."]),
  ];
  for (const error of errors) console.error(`error: ${error}`);
  const isFaulty =
    judgements.some(({verdict}) => verdict !== "match") || numbers.some(({verdict}) => verdict === "wrong");
  if (errors.length > 0 || isFaulty) process.exitCode = 1;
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

/** What needs the author's eye comes last, where a terminal leaves it in view. */
function numbersReport(numbers: readonly PaperNumber[]): string[] {
  // By file, so that an exported table's long path does not push every line aside.
  const widths = new Map(numbers.map((one) => [one.file, placeText(one).length]));
  return ["confirmed", "not linked", "ambiguous", "wrong"].flatMap((verdict) =>
    numbers
      .filter((one) => one.verdict === verdict)
      .flatMap((one) => {
        const width = widths.get(one.file) ?? 0;
        const [first = "", ...rest] = explanationOf(one);
        const start = `${placeText(one).padEnd(width)}  ${verdict.padEnd(10)}  ${one.text.padEnd(10)}  `;
        return [`${start}${first}`.trimEnd(), ...rest.map((line) => " ".repeat(width + 26) + line)];
      }),
  );
}
