import {type Estimate, measureOf} from "../../study/estimate.js";
import {formatCount, formatProbability, formatValue} from "../../study/format.js";
import {groupBy} from "../../study/group.js";
import {BASELINE_KEYS, POINTER_KEYS} from "../comparisons.js";
import {KIND_NAMES} from "../manifest.js";
import type {Analysed} from "../paper/catalogue.js";
import {latexNumber, latexText} from "./latex-text.js";

export const KEYED_HEADING = "% Recount's estimates, version 1.";

/** Each command, with the number of the estimate that it prints. A line of the file gives all but the interval, in this order. */
export const KEYED_COMMANDS = new Map(
  Object.entries({est: "value", estlo: "lo", esthi: "hi", estn: "n", estp: "p", estq: "q", estci: "interval"}),
);

/** TeX's memory holds about twice as many. */
const MOST_KEYS = 60_000;

const DEFINITIONS = String.raw`${KEYED_HEADING} Needs LaTeX of 2021 or later.
% \est{measure}{level, level} prints a value. The levels may come in any order, and "vs level" names a baseline.
% \estci, \estlo, \esthi, \estn, \estp and \estq print its interval, either end, its n, its p and its q.
% Where two studies have the same estimate, name one: \est[study]{measure}{levels}. An unknown key stops LaTeX.
\ExplSyntaxOn
\msg_new:nnn {recount} {unknown} {There~is~no~estimate~#1.~Its~keys~are~in~the~exported~estimates.tex.}
\msg_new:nnn {recount} {empty} {The~estimate~#1~has~no~such~number.}
\cs_new_protected:Npn \recountdefine #1 #2 {\cs_gset_nopar:cpn {recount~\tl_to_str:n {#1}} {#2}}
\clist_new:N \l__recount_levels_clist
\tl_new:N \l__recount_key_tl
\cs_new_protected:Npn \__recount_print:nnnn #1 #2 #3 #4 {
  \exp_args:NNx \clist_set:Nn \l__recount_levels_clist {\tl_to_str:n {#4}}
  \clist_sort:Nn \l__recount_levels_clist {\str_compare:nNnTF {##1} > {##2} {\sort_return_swapped:} {\sort_return_same:}}
  \tl_set:Nx \l__recount_key_tl {\tl_to_str:n {#2/#3/} \l__recount_levels_clist}
  \cs_if_exist:cTF {recount~\l__recount_key_tl}
    {\exp_args:Nx \tl_if_empty:nTF {\tl_item:cn {recount~\l__recount_key_tl} {#1}}
      {\msg_error:nnx {recount} {empty} {\l__recount_key_tl}}
      {\tl_item:cn {recount~\l__recount_key_tl} {#1}}}
    {\msg_error:nnx {recount} {unknown} {\l__recount_key_tl}}
}
${[...KEYED_COMMANDS.keys()]
  .slice(0, -1)
  .map(
    (name, index) => `\\NewDocumentCommand \\${name} {O{} m m} {\\__recount_print:nnnn {${index + 1}} {#1} {#2} {#3}}`,
  )
  .join("\n")}
\ExplSyntaxOff
\NewDocumentCommand\estci{O{} m m}{\ensuremath{[}\estlo[#1]{#2}{#3}, \esthi[#1]{#2}{#3}]}
`;

export interface Keyed {
  entry: string;
  estimate: Estimate;
}

/** The levels are sorted, here and by LaTeX, so that an author may give them in any order. */
export function keyText(study: string, measure: string, levels: readonly string[]): string {
  const sorted = levels
    .map((level) => level.trim())
    .filter(Boolean)
    .sort();
  return `${study}/${measure}/${sorted}`;
}

/** What LaTeX would act on, even in a key, becomes a hyphen. */
const safe = (level: string): string => level.replace(/\s+/g, " ").replace(/[\\{}%#~^$&,\p{Cc}]/gu, "-");

/** The sets of keys that may be left out, having one value throughout. Beside other contrasts, the compared level may not. */
function omissionsOf(estimates: readonly Estimate[], isOnlyContrast: boolean): string[][] {
  const [{by: first}] = estimates;
  const constant = Object.keys(first).filter((key) => estimates.every(({by}) => by[key] === first[key]));
  const sets = [constant.filter((key) => key !== first.contrast), ...(isOnlyContrast ? [constant] : [])].flatMap(
    (keys) => [keys, ...[true, false].map((is) => keys.filter((key) => BASELINE_KEYS.includes(key) === is))],
  );
  return [...new Map([[], ...sets].map((keys) => [String(keys), keys])).values()];
}

/** Every way to name each estimate, with its study or without. Where levels alone would name two, each is written as key=level. */
export function keyedEstimates(analysed: readonly Analysed[]): Map<string, Keyed> {
  const named = analysed.flatMap(({entry, analysis}) =>
    [...groupBy(analysis.estimates, ({measure}) => measure).values()].flatMap((all) => {
      const contrasts = [...groupBy(all, ({by}) => by.contrast).values()];
      return contrasts.flatMap((estimates) => {
        const omissions = omissionsOf(estimates, contrasts.length === 1);
        return estimates.map((estimate) => ({entry: entry.name, estimate, omissions}));
      });
    }),
  );
  const keys = new Map<string, Keyed | undefined>();
  const add = (one: Keyed, levels: string[]): string[] =>
    [...(analysed.length > 1 ? [one.entry] : []), ""].map((study) => {
      const key = keyText(study, one.estimate.measure, levels.map(safe));
      keys.set(key, keys.has(key) && keys.get(key) !== one ? undefined : one);
      return key;
    });
  const levelsOf = ({by}: Estimate, omitted: string[]): string[] =>
    Object.entries(by).flatMap(([key, level]) =>
      POINTER_KEYS.includes(key) || omitted.includes(key) ? [] : BASELINE_KEYS.includes(key) ? `vs ${level}` : level,
    );
  const fullest = named.map((one) => one.omissions.map((omitted) => add(one, levelsOf(one.estimate, omitted)))[0][0]);
  for (const one of named.filter((_, index) => !keys.get(fullest[index])))
    add(
      one,
      Object.entries(one.estimate.by).map((pair) => pair.join("=")),
    );
  return new Map([...keys].filter((pair): pair is [string, Keyed] => pair[1] !== undefined));
}

/** Past the limit, the estimates with most keys are left out, and `leftOut` counts them. */
export function toKeyedMacros(analysed: readonly Analysed[]): {text: string; leftOut: number} {
  const size = ([, {estimate}]: [string, Keyed]): number => Object.keys(estimate.by).length;
  const all = [...keyedEstimates(analysed)].sort((a, b) => size(a) - size(b));
  const studies = new Map(analysed.map(({entry, study}) => [entry.name, study]));
  const lines = all.slice(0, MOST_KEYS).map(([key, {entry, estimate}]) => {
    const measure = measureOf(studies.get(entry)?.measures ?? {}, estimate);
    const {value, lo, hi, n, p, q, shortfall} = estimate;
    const end = (end: number | null): string => (end === null ? "" : formatValue(end, measure).replace(/%|\spp/, ""));
    const tests = [p, q].map((test) => (test === undefined ? "" : formatProbability(test)));
    const fields = [value === null ? "" : formatValue(value, measure), end(lo), end(hi), formatCount(n), ...tests];
    return `\\recountdefine{${key}}{${fields.map((text) => `{${latexNumber(text)}}`).join("")}}${shortfall ? `% ${latexText(shortfall.text)}` : ""}\n`;
  });
  const kinds = analysed.map(({entry}) => `% ${entry.name}: ${KIND_NAMES[entry.origin.kind]}.\n`);
  const kept = new Set(all.slice(0, MOST_KEYS).map(([, one]) => one));
  return {
    text: [DEFINITIONS, ...kinds, ...lines].join(""),
    leftOut: new Set(all.map(([, one]) => one)).size - kept.size,
  };
}

/** What each command prints for each key, read back from such a file. It is too long to parse as LaTeX. */
export function readKeyed(text: string): [key: string, printed: Record<string, string>][] {
  return [...text.matchAll(/^\\recountdefine\{(.*?)\}\{(.*)\}(?:%.*)?$/gm)].map(([, key, body]) => {
    const fields = [...body.matchAll(/\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}/g)].map(([, field]) => field);
    const printed = [...fields, `[${fields[1]}, ${fields[2]}]`];
    return [key, Object.fromEntries([...KEYED_COMMANDS.keys()].map((command, index) => [command, printed[index]]))];
  });
}
