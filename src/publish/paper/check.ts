import {formatCount} from "../../study/format.js";
import {once} from "../../study/once.js";
import type {Judgement} from "../claims/claim.js";
import {readStatement} from "../claims/printed.js";
import {keyedEstimates} from "../exports/keyed.js";
import {type Analysed, type Candidate, Catalogue, nameOf} from "./catalogue.js";
import {linkProse} from "./link-prose.js";
import {linkTable} from "./link-table.js";
import {type Block, type Manuscript, type Place, passagesOf, type Run, textOf} from "./manuscript.js";
import {type Part, valueIn} from "./numbers.js";
import {agrees, type Checked, judgeLink, type Link, NUMBER_VERDICTS} from "./verdict.js";

/** The verdict on one number, as plain data. */
export interface PaperNumber extends Place {
  text: string;
  part: Part;
  verdict: Checked["verdict"];
  found?: string;
  reason?: string;
  /** The estimate that it is linked to, or the first few that it could be. */
  estimates: {study: string; measure: string; by: Record<string, string>; name: string; value: string}[];
  /** How many it could be. */
  candidates: number;
}

const MOST_CANDIDATES = 4;

/** The verdict on every number of a manuscript, in reading order. The page and the command both call this. */
export function checkManuscript(
  manuscript: Manuscript,
  analysed: readonly Analysed[],
  claims: readonly Judgement[] = [],
): Checked[] {
  const catalogue = new Catalogue(analysed, manuscript.names);
  const keyed = once(() => keyedEstimates(catalogue.sources));
  const squeezed = (text = ""): string => text.replace(/\s/g, "").toLowerCase();
  const has = (text: string, part?: string): boolean => Boolean(part) && squeezed(text).includes(squeezed(part));
  let [heading, previous] = ["", ""];
  return manuscript.blocks.flatMap((block) => {
    if (block.kind === "heading") [heading, previous] = [textOf(block.runs), ""];
    const links = linksOf(block, heading, previous, catalogue);
    if (block.kind === "paragraph")
      previous = textOf(block.runs)
        .split(/(?<=\.) (?=\p{Lu})/u)
        .at(-1) as string;
    const order = new Map<readonly Run[], number>(passagesOf(block).map((runs, index) => [runs, index]));
    const checked = links.flatMap((link): Checked[] => {
      if (
        manuscript.ignore.some((words) => has(link.legend, words) || (block.kind === "table" && block.label === words))
      )
        return judgeLink({...link, candidates: [], doubt: "it is listed under paper.ignore"});
      const claimed = claims.find(
        ({claim}) =>
          readStatement(claim.value ?? "")?.amount === valueIn(link.phrase)?.amount && has(link.legend, claim.says),
      );
      const settled = claimed?.estimate && {entry: claimed.claim.entry, estimate: claimed.estimate};
      const exact = settled ?? (link.phrase[0].run.keyed && keyed().get(link.phrase[0].run.keyed.key));
      const source = catalogue.sources.find(({entry}) => entry.name === exact?.entry);
      if (!exact || !source) return judgeLink(link);
      const candidate: Candidate = {
        source,
        estimate: exact.estimate,
        measure: source.wording.measureOf(exact.estimate),
        sign: 1,
        used: [],
        reading: "",
      };
      const field = link.phrase[0].run.keyed?.field;
      if (field && field !== "interval") link.phrase[0].part = field as Part;
      const isPercent = field
        ? candidate.measure.unit !== "number"
        : readStatement(claimed?.claim.value ?? "")?.isPercent;
      return judgeLink({
        ...link,
        candidates: [candidate],
        doubt: undefined,
        direction: 1,
        isPercent,
        view: claimed?.claim.view,
      });
    });
    // A star that is rightly absent is nothing to report.
    return checked
      .filter(({numeral, verdict}) => numeral.text !== "" || verdict === "wrong")
      .sort(
        ({numeral: a}, {numeral: b}) =>
          (order.get(a.runs) as number) - (order.get(b.runs) as number) || a.start - b.start,
      );
  });
}

function linksOf(block: Block, heading: string, previous: string, catalogue: Catalogue): Link[] {
  if (block.kind === "heading") return [];
  if (block.kind !== "table") return linkProse(block.runs, heading, catalogue);
  const links = linkTable(block, `${heading}. ${previous}`, catalogue);
  const read = new Set(links.flatMap(({phrase}) => phrase.map(({runs}) => runs)));
  const rest = passagesOf(block).filter((runs) => !read.has(runs));
  const isLabel = (runs: Run[]): boolean => runs !== block.caption && runs !== block.notes;
  const isLevel = (runs: Run[]): boolean => isLabel(runs) && catalogue.names.meaningsOf(textOf(runs)).length > 0;
  return [...links, ...rest.flatMap((runs) => (isLevel(runs) ? [] : linkProse(runs, heading, catalogue)))];
}

export function describeNumber({numeral: {run, text, part}, link, verdict, found, reason}: Checked): PaperNumber {
  // A candidate that agrees is the one that the author most likely means.
  const likely = link.candidates.toSorted((a, b) => Number(agrees(b, link)) - Number(agrees(a, link)));
  const estimates = likely.slice(0, MOST_CANDIDATES).map((one) => ({
    study: one.source.entry.name,
    measure: one.estimate.measure,
    by: one.estimate.by,
    name: nameOf(one),
    value: one.source.wording.value(one.estimate),
  }));
  return {
    file: run.file,
    line: run.line,
    text: text || "no star",
    part,
    verdict,
    found,
    reason,
    estimates,
    candidates: likely.length,
  };
}

/** What to tell the author of a number, beyond its verdict. */
export function explanationOf({verdict, found, reason, estimates, candidates}: PaperNumber): string[] {
  if (candidates === 1)
    return [
      estimates[0].name,
      [verdict !== "confirmed" && found && `the data give ${found}`, reason].filter(Boolean).join("; "),
    ].filter(Boolean);
  const more = candidates - estimates.length;
  return [
    ...(reason ? [reason] : []),
    ...estimates.map(({name, value}) => `${name}: ${value}`),
    ...(more > 0 ? [`and ${formatCount(more)} more`] : []),
  ];
}

/** "52 confirmed, 1 wrong, 0 ambiguous, 9 not linked" */
export function tallyNumbers(numbers: readonly Pick<Checked, "verdict">[]): string {
  return NUMBER_VERDICTS.map(
    (verdict) => `${formatCount(numbers.filter((one) => one.verdict === verdict).length)} ${verdict}`,
  ).join(", ");
}
