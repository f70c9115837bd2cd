import {groupBy} from "../../study/group.js";
import {
  type Candidate,
  type Catalogue,
  isCalled,
  isCorrected,
  isPlain,
  likeliest,
  preferring,
  type Test,
} from "./catalogue.js";
import {type Run, textOf} from "./manuscript.js";
import {baselinesIn, hasKey, type Mention} from "./names.js";
import {AVERAGE, FALLS, hasSign, type Numeral, type Phrase, phrasesOf, RISES, valueIn} from "./numbers.js";
import {agrees, type Link} from "./verdict.js";

interface Span {
  start: number;
  end: number;
}

const SENTENCE_END =
  /(?<!\b(?:vs|cf|al|e\.g|i\.e|resp|Figs?|Tab|Sec|Eq|App|approx))[.!?][”’)]?\s+(?=[^\p{Ll}]|\p{Ll}+[-_\d])/gu;
const CLAUSE_END =
  /[;:—]|,(?=\s)|\b(and|while|whereas|but|although|though)\b|\b(to|than|versus|vs|against|compared (to|with)|from)\.?(?= (only |just )?[-+−]?\.?\d)/g;
const HEDGED =
  /\b(about|around|roughly|nearly|almost|approximately|some|over|under|above|below|than|least|most|up to|as|within|between)\s*$|[∼≈]\s*$/i;
/** Words that point to something without naming it. "Largest for ¤" does name it. */
const UNNAMED = [
  /\b(best|worst|(high|low|larg|small|strong|weak|great|bigg|steep|long|short)est)\b(?! (for|under|on|with|in) (the )?¤)/i,
  /\b(others?|rest|remaining|former|latter|rang(e[sd]?|ing)|humans?|chance|random|prior|previous(ly)?|median)\b/i,
  /\b(without|excluding|except|relative(?! to)|subset|when|if)\b|\[citation\]/i,
];
const BEFORE_CHANGE = [
  /\b(by|los(es?|t|ing)|gain(s|ed)?|drop(s|ped)?|adds?) (only |just |about )?$/i,
  /\b(drop|fall|gain|loss|rise|gap|difference|change|effect|increase|decrease)\b[^,;\d]* (of|is|was) (only |just |about )?$/i,
];
const REFERS_BACK = /\b(it|its|they|their|this|these|there|same|here)\b/i;
const RESULT_VERB =
  /\b(scor(es?|ed|ing)|reach\w*|achiev\w+|attain\w*|obtain\w*|gets?|perform\w*|averag\w+|manag\w+|yield\w*|stands?|go(es)?|went)\b/i;

function spansOf(text: string, end: RegExp, within: Span, unbroken: readonly Span[]): Span[] {
  const breaks = [...text.slice(within.start, within.end).matchAll(end)]
    .map(({index}) => within.start + index + 1)
    .filter((at) => !unbroken.some(({start, end}) => start < at && at < end));
  return [within.start, ...breaks].map((start, index) => ({start, end: breaks[index] ?? within.end}));
}

const isIn = ({start}: Span, span: Span): boolean => span.start <= start && start < span.end;
const isLevel = (one: Mention): boolean => !["measure", "outcome", "study"].some((key) => hasKey(one, key));
const spanOf = (phrase: Phrase): Span => ({start: phrase[0].start, end: phrase[phrase.length - 1].end});

/** Links each number of a passage by the names in its sentence. `heading` is that of its section. */
export function linkProse(runs: readonly Run[], heading: string, catalogue: Catalogue): Link[] {
  const text = textOf(runs);
  if (!/\d/.test(text)) return [];
  const mentions = catalogue.names.find(text);
  // "* p < 0.05" explains the stars, and reports nothing.
  const isLegend = ([{part, relation}]: Phrase): boolean => /^[pq]$/.test(part) && relation !== "=";
  const phrases = phrasesOf(runs, mentions).filter((phrase) => !isLegend(phrase));
  const context = [...mentions, ...catalogue.names.find(heading)];
  return spansOf(text, SENTENCE_END, {start: 0, end: text.length}, mentions).flatMap((span) => {
    const own = phrases.filter((phrase) => isIn(phrase[0], span));
    const named = mentions.filter((one) => isIn(one, span));
    const sentence = new Sentence(text, span, named, own, context, catalogue);
    const links = own.map((phrase) => sentence.link(phrase));
    const linked = links.filter(({candidates}) => candidates.length === 1);
    for (const alike of groupBy(linked, ({candidates}) => candidates[0].estimate).values())
      if (alike.length > 1)
        for (const link of alike) link.doubt ??= "the sentence's names do not tell its numbers apart";
    return links;
  });
}

class Sentence {
  private readonly clauses: Span[];
  private readonly words: string;

  constructor(
    private readonly text: string,
    span: Span,
    private readonly mentions: Mention[],
    private readonly phrases: Phrase[],
    /** The names in the whole paragraph, and in its heading. */
    private readonly context: Mention[],
    private readonly catalogue: Catalogue,
  ) {
    this.words = text.slice(span.start, span.end);
    this.clauses = spansOf(text, CLAUSE_END, span, [...mentions, ...phrases.map(spanOf)]);
  }

  link(phrase: Phrase): Link {
    const value = valueIn(phrase);
    const link: Link = {phrase, candidates: [], legend: this.words};
    if (!value) return link;
    const clause = this.clauses.find((one) => isIn(value, one)) as Span;
    const [before, after] = [this.text.slice(clause.start, value.start), this.text.slice(value.end, clause.end)];
    const isChange = this.isChange(phrase);
    const {firm, carried} = this.namesFor(phrase, clause, isChange);
    const names = [...firm, ...carried];
    if (!names.some(isLevel) && !AVERAGE.test(this.words) && !(isChange && names.length > 0)) return link;
    // A bare whole number is a count or a setting, unless its unit follows.
    const isBare = !value.isPercent && !phrase.some(({part}) => part === "lo");
    const hasUnit = firm.some((one) => hasKey(one, "outcome") && one.start - value.end < 2 && one.start > value.start);
    if (isBare && !hasUnit && (value.digits === 0 || names.every(isLevel))) return link;

    const subjects = this.context.filter(
      (one) => !isLevel(one) && !one.meanings.some(({key}) => names.some((name) => hasKey(name, key))),
    );
    const measures = this.context.flatMap(({meanings}) => meanings).filter(({key}) => key === "measure");
    const isPossible: Test = (one) =>
      (isPlain(one) || measures.some(({value}) => value === one.estimate.measure)) &&
      (!(isPlain(one) || isCorrected(one)) || Boolean(one.measure.signed) === isChange);
    const suits = (one: Candidate): boolean =>
      (isPlain(one) || isCalled(one)) &&
      (one.measure.unit !== "number" || !value.isPercent || !one.estimate.by.outcome);
    const fitting = (others: Mention[]): Candidate[] => this.catalogue.find([], others, isPossible).filter(suits);
    const own = likeliest(preferring(fitting(names), (one) => !isPlain(one)));
    link.candidates =
      own.length === 1 ? own : likeliest(preferring(fitting([...names, ...subjects]), (one) => !isPlain(one)));
    const [one] = link.candidates;
    if (link.candidates.length !== 1) return {...link, doubt: one && "its sentence does not name enough to choose"};

    link.isPercent = one.measure.unit !== "number" && (Math.abs(value.amount) > 1 || value.digits < 2);
    link.baselines = baselinesIn(this.mentions);
    link.direction = hasSign(value)
      ? 1
      : (this.directionOf(value, clause, one) ?? (Math.sign((one.estimate.value ?? 0) * one.sign) || 1));
    if (agrees(one, link)) return link;

    const isRival = (other: Candidate): boolean =>
      other.estimate !== one.estimate && suits(other) && agrees(other, link);
    const surely = firm.filter((name) => one.used.includes(name) && !hasKey(name, "measure"));
    const isSaid = [...names, ...subjects].some(
      (name) => hasKey(name, "outcome") || (hasKey(name, "measure") && !isPlain(one)),
    );
    const isShare = /^\s*of\b/.test(after) && !names.some((name) => hasKey(name, "outcome"));
    if (HEDGED.test(before) || value.relation !== "=") link.doubt = "it is given as a bound or a rough figure";
    else if (
      isShare ||
      !(isSaid || (value.isPoints && isChange) || [RESULT_VERB, FALLS, RISES].some((verb) => verb.test(this.words)))
    )
      link.doubt = "its sentence does not say what was measured";
    else if (isChange && value.isPercent && !value.isPoints && isPlain(one)) link.doubt = "it may be a relative change";
    else if (
      UNNAMED.some((words) => words.test(this.wordsOutsideNames())) ||
      firm.some((name) => isLevel(name) && !one.used.includes(name))
    )
      link.doubt = "its sentence may speak of something that it does not name";
    else if (
      REFERS_BACK.test(this.words) &&
      this.context.some((name) => isLevel(name) && !name.meanings.some(({key}) => key in one.estimate.by))
    )
      link.doubt = "its sentence may refer to an earlier one";
    else {
      const around = this.context.flatMap((name) => [name, {...name, isBaseline: false}]);
      const rivals = this.catalogue.find(surely, around, isPossible, true).filter(isRival);
      if (rivals.length > 0)
        return {...link, candidates: [one, ...rivals], doubt: "its paragraph names more than one estimate"};
    }
    return link;
  }

  /** The sentence with ¤ for each name. */
  private wordsOutsideNames(): string {
    const first = this.clauses[0].start;
    return this.mentions.reduceRight(
      (rest, {start, end}) => `${rest.slice(0, start - first)}¤${rest.slice(end - first)}`,
      this.words,
    );
  }

  private isChange(phrase: Phrase): boolean {
    const value = valueIn(phrase);
    if (!value) return false;
    const before = this.text.slice(Math.max(0, value.start - 60), value.start);
    const after = this.text.slice(value.end, value.end + 30);
    const isCompared =
      /^ (\w+ )?(higher|lower|better|worse|more|less|fewer|longer|shorter|drop|gain|increase|decrease)\b/.test(after);
    const speaksOfChange = [FALLS, RISES, /\b(gap|differ\w*|chang\w+|effect|apart|shift\w*)\b/i].some((word) =>
      word.test(this.words),
    );
    const isScore =
      /\b(scor(es?|ed)|reach(es|ed)?|accuracy (of|is|was)|from|to) $/.test(before) &&
      !isCompared &&
      !/^ (above|below|over|under the)\b/.test(after);
    if (hasSign(value) || isCompared || (value.isPoints && !isScore && speaksOfChange)) return true;
    if (BEFORE_CHANGE.some((words) => words.test(before))) return true;
    // In "by 3.1 and 4.2 points", the second is what the first is.
    const previous = this.phrases[this.phrases.indexOf(phrase) - 1];
    if (!previous) return false;
    return /^(,|,? and) $/.test(this.text.slice(spanOf(previous).end, value.start)) && this.isChange(previous);
  }

  /** From the word of rise or fall that is nearest. A measure that is itself a drop or a gain needs none. */
  private directionOf(value: Numeral, clause: Span, {measure}: Candidate): number | undefined {
    const turns = (words: string): number[] =>
      words.split(/\W+/).flatMap((word) => (FALLS.test(word) ? -1 : RISES.test(word) ? 1 : []));
    const [next] = turns(this.text.slice(value.end, clause.end).split(" ").slice(0, 3).join(" "));
    const turn = next ?? turns(this.text.slice(this.clauses[0].start, value.start)).at(-1);
    return turn && turn * (FALLS.test(measure.label) ? -1 : 1);
  }

  /** For each key, the name that goes with this number: firmly if it is in the same clause or has no rival. */
  private namesFor(phrase: Phrase, clause: Span, isChange: boolean): {firm: Mention[]; carried: Mention[]} {
    const [firm, carried]: Mention[][] = [[], []];
    const {start, end} = spanOf(phrase);
    const baselines = new Map(this.catalogue.sources.flatMap(({comparisons}) => [...comparisons.baselines]));
    const isUsual = ({meanings}: Mention): boolean =>
      meanings.some(({key, value}) => key !== "model" && baselines.get(key) === value);
    const isMarked = this.mentions.some(({isBaseline}) => isBaseline);
    const mentions = this.mentions.map((one) => ({
      ...one,
      isBaseline: isChange && (one.isBaseline || (!isMarked && isUsual(one))),
    }));
    const peers = this.phrases.filter((other) => valueIn(other) && this.isChange(other) === isChange);
    const isOrigin =
      /\bfrom $/.test(this.text.slice(Math.max(0, start - 5), start)) &&
      !mentions.some((one) => isIn(one, {start: end, end: clause.end}));
    for (const all of groupBy(mentions, ({isBaseline, meanings}) => `${isBaseline} ${meanings[0].key}`).values()) {
      const distinct = [...groupBy(all, ({meanings}) => meanings[0].value).values()].map(([first]) => first);
      const [own, {key}] = [all.filter((one) => isIn(one, clause)), all[0].meanings[0]];
      const previous = all.findLast((one) => one.start < start);
      if (key === "measure") firm.push(...all);
      else if (isOrigin && key !== "model" && baselines.has(key))
        carried.push({...all[0], meanings: [{key, value: baselines.get(key) as string}]});
      else if (distinct.length > 1 && distinct.length === peers.length && /\b(respectively|resp\.)/.test(this.words))
        firm.push(distinct[peers.indexOf(phrase)]);
      else if (
        isChange &&
        distinct.length === 2 &&
        /\bbetween (the )?$/.test(this.text.slice(0, distinct[0].start).slice(-12))
      )
        firm.push(distinct[0], {...distinct[1], isBaseline: true});
      else if (previous && /^(’s)? ?\(?$/.test(this.text.slice(previous.end, start)) && own.includes(previous))
        firm.push(previous);
      else if (own.length === 1) firm.push(own[0]);
      else if (own.length > 1) carried.push(...own);
      else if (
        key !== "outcome" &&
        /\b(an|the) (average|mean|overall)\b/i.test(this.text.slice(clause.start, clause.end))
      )
        continue;
      else if (distinct.length === 1) firm.push(all[0]);
      else carried.push(previous ?? all[0]);
    }
    return {firm, carried};
  }
}
