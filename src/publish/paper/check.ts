import type {Estimate} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import {once} from "../../study/once.js";
import type {Judgement} from "../claims/claim.js";
import {readStatement} from "../claims/printed.js";
import {keyedEstimates} from "../exports/keyed.js";
import {type Analysed, type Candidate, Catalogue, type Source} from "./catalogue.js";
import {linkProse} from "./link-prose.js";
import {linkTable} from "./link-table.js";
import {type Block, type Manuscript, passagesOf, type Run, textOf} from "./manuscript.js";
import {type Part, valueIn} from "./numbers.js";
import {type Checked, judgeLink, type Link} from "./verdict.js";

const UNCORRECTED = /\b(uncorrected|raw|judge[’']s own|(before|without) (any )?correction)\b/i;

const squeezed = (text: string): string => text.replace(/\s/g, "").toLowerCase();
const holds = (text: string, words?: string): boolean =>
  Boolean(words) && squeezed(text).includes(squeezed(words as string));

/** The verdicts on each block's numbers, in reading order. The page and the command both call this. */
export function* checkBlocks(
  manuscript: Manuscript,
  analysed: readonly Analysed[],
  claims: readonly Judgement[] = [],
): Generator<Checked[]> {
  const catalogue = new Catalogue(analysed, manuscript.names);
  const keyed = once(() => keyedEstimates(catalogue.sources));
  const quoting = claims.filter(({claim, estimate}) => claim.says && estimate);
  const only = (entry: string, estimate: Estimate): Candidate[] => {
    const source = catalogue.sources.find((one) => one.entry.name === entry) as Source;
    return [{source, estimate, measure: source.wording.measureOf(estimate), sign: 1, used: [], reading: ""}];
  };

  /** The author's own word comes before the labels: a place to ignore, a keyed macro, or a claim that quotes the text. */
  const settled = (link: Link, block: Block): Link => {
    if (
      manuscript.ignore.some((words) => holds(link.legend, words) || (block.kind === "table" && block.label === words))
    )
      return {...link, candidates: [], doubt: "it is listed under paper.ignore"};
    const [first, ...rest] = link.phrase;
    const macro = first.run.keyed && keyed().get(first.run.keyed.key);
    if (macro) {
      const candidates = only(macro.entry, macro.estimate);
      const field = first.run.keyed?.field;
      const phrase = [field === "interval" ? first : {...first, part: field as Part}, ...rest];
      return {
        phrase,
        candidates,
        legend: link.legend,
        isStated: true,
        isPercent: candidates[0].measure.unit !== "number",
      };
    }
    for (const {claim, estimate} of quoting) {
      const [stated, value] = [readStatement(claim.value ?? ""), valueIn(link.phrase)];
      if (!stated || !value || Math.abs(stated.amount) !== Math.abs(value.amount) || !holds(link.legend, claim.says))
        continue;
      const direction = stated.amount < 0 && value.amount > 0 && !value.hasPlus ? -1 : 1;
      const candidates = only(claim.entry, estimate as Estimate);
      return {
        ...link,
        candidates,
        doubt: undefined,
        isStated: true,
        direction,
        isPercent: stated.isPercent,
        view: claim.view,
      };
    }
    return link;
  };

  let [heading, previous] = ["", ""];
  for (const block of manuscript.blocks) {
    if (block.kind === "heading") [heading, previous] = [textOf(block.runs), ""];
    const links = linksOf(block, heading, previous, catalogue);
    if (block.kind === "paragraph")
      previous = textOf(block.runs)
        .split(/(?<=\.) (?=\p{Lu})/u)
        .at(-1) as string;
    const order = new Map<readonly Run[], number>(passagesOf(block).map((runs, index) => [runs, index]));
    const placeOf = ({numeral}: Checked): number => order.get(numeral.runs) as number;
    const own = links.map((link) => settled(link, block));
    // A table's cells of one outcome are all the judge's or all corrected.
    const groups = groupBy(own, (link) => (block.kind === "table" ? link.candidates[0]?.estimate.by.outcome : link));
    yield [...groups.values()]
      .flatMap(judgeEitherWay)
      // A star that is rightly absent is nothing to report.
      .filter(({numeral, verdict}) => numeral.text !== "" || verdict === "wrong")
      .sort((a, b) => placeOf(a) - placeOf(b) || a.numeral.start - b.numeral.start);
  }
}

export const checkManuscript = (...given: Parameters<typeof checkBlocks>): Checked[] =>
  [...checkBlocks(...given)].flat();

/** A paper need not say that people's labels correct its judge, so the reading with fewer wrong numbers is taken. */
function judgeEitherWay(links: Link[]): Checked[] {
  const asJudged = links.flatMap(judgeLink);
  const faults = (all: Checked[]): number =>
    all.filter(({verdict}) => verdict === "wrong" || verdict === "ambiguous").length;
  if (faults(asJudged) === 0) return asJudged;
  const asCorrected = links.flatMap((link) => {
    const [one, ...others] = link.candidates;
    const isOpen = one && others.length === 0 && !link.isStated && !UNCORRECTED.test(link.legend);
    const estimate = isOpen && one.source.comparisons.correctionOf(one.estimate);
    if (!estimate) return judgeLink(link);
    return judgeLink({...link, candidates: [{...one, estimate, measure: one.source.wording.measureOf(estimate)}]});
  });
  return faults(asCorrected) < faults(asJudged) ? asCorrected : asJudged;
}

function linksOf(block: Block, heading: string, previous: string, catalogue: Catalogue): Link[] {
  if (block.kind === "heading") return [];
  if (block.kind !== "table") return linkProse(block.runs, heading, catalogue);
  const links = linkTable(block, {heading, previous}, catalogue);
  const read = new Set(links.flatMap(({phrase}) => phrase.map(({runs}) => runs)));
  const rest = passagesOf(block).filter(
    (runs) => !read.has(runs) && catalogue.names.meaningsOf(textOf(runs)).length === 0,
  );
  return [...links, ...rest.flatMap((runs) => linkProse(runs, heading, catalogue))];
}
