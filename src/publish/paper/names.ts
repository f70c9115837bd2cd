import {getOrAdd} from "../../tables/get-or-add.js";

/** One value of one key. "measure" and "study" count as keys. */
export interface Meaning {
  key: string;
  value: string;
}

/** A name in the text, with all that it could mean. */
export interface Mention {
  start: number;
  end: number;
  meanings: Meaning[];
  /** It follows words such as "than" or "relative to". */
  isBaseline?: boolean;
  /** It is only the start of the names that it could mean. */
  isShort?: boolean;
}

const WORD = /\p{L}+|\d+/gu;
const RELEASE = /^(instruct|chat|it|hf|preview|latest|\d{4,}|[0-3]\d)$/;
const MOST_WORDS = 16;
const BEFORE_BASELINE = new RegExp(
  String.raw`(\b(vs|versus|than|from|against|minus|less|over|above|below|behind|ahead of|relative to|respect to|` +
    String.raw`compared (to|with)|w\.r\.t|(outperform|outscore|beat|exceed|trail|lead|surpass)(s|es|ed|ing)?)\.? |−\s?|` +
    String.raw`\s[-–] )((the|under|in|on|for|with|that|those|of|its|a) )*[“‘"]?$`,
  "i",
);
/** As levels, these are taken at their word only in a table's labels. */
const EVERYDAY = /^(.|no|ye|on|off|with|without|all|none|other|both|one|two|true|false|first|last)$/;

/** "Holm-corrected", "corrected for multiple comparisons" and "corrected p" speak of a test, and not of a judge. */
const correctsTest = (before: string, after: string): boolean =>
  /\b(holm|bonferroni|hochberg|bh|fdr)[- ]$/i.test(before) ||
  /^ (for (?!(the )?judge)|[pq]\b|tests?\b|with|using)/i.test(after);

/** Words that papers use for what Recount calls otherwise. */
const SYNONYMS: Record<string, string[]> = {
  correct: ["accuracy", "accuracies", "acc"],
  accuracy: ["accuracies", "acc"],
  difference: ["Δ", "delta", "diff", "change", "effect", "gap", "gain", "drop", "shift"],
  delta: ["Δ"],
  corrected_mean: ["corrected"],
  corrected_difference: ["corrected"],
};

/** Case, accents, separators and a plural s make no difference: "GPT-5.4 Mini" is gpt_5_4_mini. */
function spelling(words: readonly string[]): string {
  const joined = words.map((word) => (/\d/.test(word) ? `${word}.` : word)).join("");
  return joined
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}|(?<=..)s$/gu, "");
}

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

export const hasKey = ({meanings}: Mention, key: string): boolean => meanings.some((one) => one.key === key);

/** The levels that these names give as baselines. */
export const baselinesIn = (mentions: readonly Mention[]): string[] =>
  mentions.flatMap(({isBaseline, meanings}) => (isBaseline ? meanings.map(({value}) => value) : []));

/** Finds the project's levels, outcomes and measures in a paper's text. */
export class Names {
  private readonly whole = new Map<string, Meaning[]>();
  /** Names without the words of their release, such as "Lynx 7B" for lynx-7b-instruct. */
  private readonly bare = new Map<string, Meaning[]>();
  /** The first words of longer names, such as "Lynx 7B" for lynx_7b_no_thinking. */
  private readonly starts = new Map<string, Meaning[]>();
  private readonly numeric = new Map<number, Meaning[]>();
  private readonly keyWords = new Set<string>();
  private longest = 1;

  add(meaning: Meaning, name: string): void {
    const note = <Key>(map: Map<Key, Meaning[]>, key: Key): void => {
      const known = getOrAdd(map, key, () => []);
      if (!known.some(({key, value}) => key === meaning.key && value === meaning.value)) known.push(meaning);
    };
    for (const word of wordsOf(meaning.key)) this.keyWords.add(spelling([word]));
    if (/^[\d.]+$/.test(name)) {
      note(this.numeric, Number(name));
      return;
    }
    const synonyms = /^(measure|outcome)$/.test(meaning.key) && Object.hasOwn(SYNONYMS, name) ? SYNONYMS[name] : [];
    for (const words of [name, name.replace(/.*\//, ""), ...synonyms].map(wordsOf)) {
      if (words.length === 0 || words.length > MOST_WORDS) continue;
      this.longest = Math.max(this.longest, words.length);
      note(this.whole, spelling(words));
      if (meaning.key === "measure") continue;
      const bare = words.slice(0, words.findLastIndex((word) => !RELEASE.test(word)) + 1);
      for (let count = 2; count < words.length; count++) {
        // "GPT-5" does not start gpt_5_4, nor "Lynx 70" lynx_70b.
        const isCut = /^(\d|[bmko])$/.test(words[count]) && /\d/.test(words[count - 1]);
        if (count === bare.length) note(this.bare, spelling(bare));
        else if (!isCut && /\p{L}.*\d/u.test(words.slice(0, count).join("")))
          note(this.starts, spelling(words.slice(0, count)));
      }
    }
  }

  /** What a name means in full, if anything. */
  meaningsOf(name: string): Meaning[] {
    return this.numeric.get(Number(name)) ?? this.whole.get(spelling(wordsOf(name))) ?? [];
  }

  isKeyWord(word: string): boolean {
    return this.keyWords.has(spelling([word]));
  }

  /** The longest names, from left to right. `heading` is given for a table's label, and may name its key. */
  find(text: string, heading?: string): Mention[] {
    const words = [...text.matchAll(WORD)];
    const mentions: Mention[] = [];
    for (const {index: start} of words) {
      if (start < (mentions.at(-1)?.end ?? 0) || /(\p{L}|\d[.,]?)$/u.test(text.slice(Math.max(0, start - 2), start)))
        continue;
      const found = this.nameAt(text, start, heading !== undefined) ?? this.numberAt(text, start, heading);
      if (!found) continue;
      const isLevel = found.meanings.some(({key}) => !/^(measure|outcome|study)$/.test(key));
      const isBaseline = isLevel && BEFORE_BASELINE.test(text.slice(Math.max(0, start - 40), start));
      mentions.push({start, ...found, isBaseline});
    }
    return mentions;
  }

  private nameAt(text: string, start: number, isLabel: boolean): Omit<Mention, "start"> | undefined {
    const ahead = [...text.slice(start, start + 12 * this.longest + 20).matchAll(WORD)].slice(0, this.longest);
    const words = ahead.map(([word]) => word);
    for (let count = words.length; count > 0; count--) {
      const name = spelling(words.slice(0, count));
      const meanings =
        this.whole.get(name) ??
        this.bare.get(name) ??
        this.starts.get(name) ??
        (isLabel && count === 1 ? this.shortened(text.slice(start)) : undefined);
      const end = start + ahead[count - 1].index + words[count - 1].length;
      if (!meanings || (!isLabel && EVERYDAY.test(name) && name !== "δ")) continue;
      if (name === "corrected" && correctsTest(text.slice(Math.max(0, start - 12), start), text.slice(end, end + 16)))
        continue;
      // GPT-4 is not GPT-4o, GPT-4.1 or GPT-4-turbo.
      const goesOn = /\d/.test(name) ? /^[-._]?[\p{L}\d]/u : /^[\p{L}\d]/u;
      if (!goesOn.test(text.slice(end, end + 2))) return {end, meanings, isShort: meanings === this.starts.get(name)};
    }
    return undefined;
  }

  /** "Neut." for the one name that starts so. */
  private shortened(text: string): Meaning[] | undefined {
    const start = /^(\p{L}{3,})\.(?!\S)/u.exec(text)?.[1].toLowerCase();
    const found = start ? [...this.whole].flatMap(([name, meanings]) => (name.startsWith(start) ? meanings : [])) : [];
    const levels = found.filter(({key}) => key !== "measure");
    return new Set(levels.map(({value}) => value)).size === 1 ? levels : undefined;
  }

  /** A level that is a number needs its key beside it, as in "k = 3", unless it is all of a label. */
  private numberAt(text: string, start: number, heading?: string): Pick<Mention, "end" | "meanings"> | undefined {
    const digits = /^\d+(\.\d+)?(?![\d\p{L}])/u.exec(text.slice(start, start + 20))?.[0];
    const meanings = digits && this.numeric.get(Number(digits));
    if (!meanings) return undefined;
    const end = start + digits.length;
    const before = wordsOf(text.slice(Math.max(0, start - 30), start)).filter((word) => word !== "of");
    const near = [before.at(-1) ?? "", wordsOf(text.slice(end, end + 30))[0] ?? "", ...wordsOf(heading ?? "")].map(
      (word) => spelling([word]),
    );
    const named = meanings.filter(({key}) => wordsOf(key).some((word) => near.includes(spelling([word]))));
    if (named.length > 0) return {end, meanings: named};
    return heading !== undefined && /^(\p{L} ?= ?)?[\d.]+%?$/u.test(text.trim()) ? {end, meanings} : undefined;
  }
}
