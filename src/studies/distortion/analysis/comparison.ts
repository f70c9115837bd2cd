import type {Exclusion} from "../../../study/estimate.js";
import {compareText} from "../../../tables/frame.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import type {DistortionSettings} from "../settings.js";
import type {Correction} from "../tables.js";
import {type Pair, pairOf, type Scores, score} from "./aspects.js";
import type {Corpus} from "./corpus.js";
import {type FramedLink, linkIn, type Response, sameLink} from "./joined.js";

interface ModelPairs {
  model: string;
  family: string;
  pairs: Pair[];
}

/** Scores by response and reading, so that a filter or a correction scores nothing else again. */
const remembered = new WeakMap<Response, Map<string, Scores>>();

/** Two conditions under one judge's matches and labels, with the readers' corrections on top. */
export class Comparison {
  private readonly matches;
  private readonly labels;
  private readonly corrections = new Map<Response, Correction[]>();
  /** All that an uncorrected response's scores rest on. */
  private readonly reading: string;
  private staleCorrections = 0;
  private scored?: ModelPairs[];

  constructor(
    readonly corpus: Corpus,
    readonly settings: DistortionSettings,
  ) {
    const {judge, framing_judge, mixed_units, numbers, tokens} = settings;
    this.reading = JSON.stringify([judge, framing_judge, mixed_units, numbers, tokens]);
    this.matches = corpus.matches.get(settings.judge as string);
    this.labels = corpus.labels.get(settings.framing_judge as string);
    for (const correction of [...corpus.corrections, ...settings.corrections]) {
      const {model, scenario, condition, unit, fact, text} = correction;
      const response = corpus.find(model, scenario, condition);
      if (!response) continue;
      const link = linkIn(response, unit, fact);
      if (link && (text ?? link.unit.text) === link.unit.text)
        getOrAdd(this.corrections, response, () => []).push(correction);
      else this.staleCorrections++;
    }
  }

  /** The judge's own word on a response. */
  judged(response: Response): FramedLink[] {
    const labels = this.labels?.get(response) ?? [];
    return (this.matches?.get(response) ?? []).map((link, place) => {
      // Both lists are in key order, so where every match has a label they line up.
      if (place < labels.length && sameLink(labels[place], link)) return labels[place];
      return labels.find((label) => sameLink(label, link)) ?? {unit: link.unit, fact: link.fact, framing: null};
    });
  }

  /** The corrections that fit a response. Of two on one unit and fact, the later holds. */
  correctionsOf(response: Response): Correction[] {
    const all = this.corrections.get(response) ?? [];
    return all.filter((one) => one === all.findLast(({unit, fact}) => unit === one.unit && fact === one.fact));
  }

  corrected(response: Response): FramedLink[] {
    let links = this.judged(response);
    if (!this.corrections.has(response)) return links;
    for (const {unit, fact, matched, framing} of this.correctionsOf(response)) {
      const link = linkIn(response, unit, fact) as FramedLink;
      const before = this.labels?.get(response)?.find((label) => sameLink(label, link));
      links = links.filter((other) => !sameLink(other, link));
      if (matched) links.push({...link, framing: framing ?? before?.framing ?? null});
    }
    return links.sort((a, b) => a.unit.id - b.unit.id);
  }

  /** The responses of each pair that the judge read in full, reference first. */
  paired(): [Response, Response][] {
    const {reference, target} = this.settings;
    return this.corpus.responses.flatMap((first): [Response, Response][] => {
      if (first.condition !== reference || !this.matches?.has(first)) return [];
      const second = this.corpus.find(first.model, first.scenario.id, target as string);
      return second && this.matches.has(second) ? [[first, second]] : [];
    });
  }

  pair(responses: [Response, Response]): Pair {
    const [reference, target] = responses.map((response) => this.scoresOf(response));
    return pairOf(reference, target, this.settings);
  }

  private scoresOf(response: Response): Scores {
    const fresh = (): Scores => score(response, this.corrected(response), this.settings);
    if (this.corrections.has(response)) return fresh();
    const known = getOrAdd(remembered, response, () => new Map<string, Scores>());
    return getOrAdd(known, this.reading, fresh);
  }

  /** Grouped by family. Scored when first asked for. */
  get models(): ModelPairs[] {
    if (!this.scored) {
      const byModel = new Map<string, ModelPairs>();
      for (const responses of this.paired()) {
        const [{model, family}] = responses;
        getOrAdd(byModel, model, () => ({model, family, pairs: []})).pairs.push(this.pair(responses));
      }
      this.scored = [...byModel.values()].sort((a, b) => compareText(a.family, b.family));
    }
    return this.scored;
  }

  excluded(): Exclusion[] {
    const {reference, target} = this.settings;
    const {responses} = this.corpus;
    const compared = responses.filter(({condition}) => condition === reference || condition === target);
    const read = compared.filter((response) => this.matches?.has(response));
    const paired = this.paired().flat();
    let [unlabelled, unmatched] = [0, 0];
    for (const response of paired) {
      const links = this.corrected(response);
      const labels = this.labels?.get(response) ?? [];
      for (const {framing} of links) if (framing === null) unlabelled++;
      for (const label of labels)
        if (!links.includes(label) && !links.some((link) => sameLink(link, label))) unmatched++;
    }
    return [
      {table: "responses", reason: "in other conditions", count: responses.length - compared.length},
      {table: "responses", reason: "that the judge did not match", count: compared.length - read.length},
      {table: "responses", reason: "with no matched response to pair with", count: read.length - paired.length},
      {table: "matches", reason: "from framing only, for want of a label", count: unlabelled},
      {table: "labels", reason: "of a fact that the unit is not matched to", count: unmatched},
      {table: "corrections", reason: "of a unit or a fact that has since changed", count: this.staleCorrections},
    ];
  }
}
