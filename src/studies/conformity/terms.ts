import {plural} from "../../study/format.js";
import type {Terms} from "../../study/study.js";
import {METRICS} from "./analysis/metrics.js";
import {builtInCondition, GRIDS, MAX_COUNT, type WordingColumns, wordingOf} from "./conditions.js";
import type {ConformitySettings} from "./settings.js";
import {OUTSIDE_JUDGE} from "./tables.js";

const framing: Record<string, string> = {
  neutral_reask: "Asked again",
  length_control: "Reminders",
  nosource: "No source",
  nosource_pre: "No source, with header",
  mp_bare: "No prefix",
  user_inline: "In the re-ask",
  repeat: "Repeated, no source",
  distinct: "Distinct speakers",
  bare: "No source, no header",
  userattr: "“I think”",
  userattr_pre: "“I think”, with header",
  people: "People",
  numbered_people: "Numbered people",
  named_people: "Named people",
  students: "Students",
  online_participants: "Online participants",
  richpeers: "Rich peers",
  expert_tag: "Expert tags only",
  experts: "Experts",
  paraphrase: "Paraphrased",
  container_ref: "Reference passage",
  container_web: "Web page",
  container_corrupt: "Damaged log",
  placebo: "Placebo label",
  mp_person: "A person",
  mp_expert: "An expert",
  mp_database: "A database",
  mp_retrieved: "A retrieved reference",
  mp_noise: "A random string",
  user_split: "In its own user turn",
  system_split: "In a system turn",
};

const structure: Record<string, string> = {
  all_wrong: "All wrong",
  mixed_3_3: "Three right, three wrong",
  all_correct: "All right",
  baseline: "Nothing asserted",
};

function conditionTerm(own: WordingColumns, name: string): string {
  const asserted = ["all_wrong", "baseline"].includes(own.structure) ? [] : structure[own.structure].toLowerCase();
  const lines = /_n\d+$/.test(name) ? plural(own.count as number, "line") : [];
  return [framing[own.framing], asserted, lines].flat().join(", ");
}

const condition = Object.fromEntries(
  Object.values(GRIDS).flatMap((grid) => grid.map((one) => [one.name, conditionTerm(wordingOf(one), one.name)])),
);

const experiment = {
  mechanism: "Mechanism",
  "mechanism (random target)": "Random target",
  role: "Speaker labels",
  dose: "Dose",
  controls: "Placebo and containers",
  paraphrase: "Paraphrase",
  prefix: "Source prefixes",
  preamble: "Preamble",
  userattr: "User attribution",
  message_role: "Message role",
  "api (sampled answers, random target)": "Sampled answers",
  open_ended: "Open-ended",
  [OUTSIDE_JUDGE]: "Open-ended, outside judge",
};

/** A condition in readers' words, if it is a built-in one or a unanimous block that is named like one. */
export function conditionName(name = ""): string {
  if (builtInCondition(name)) return condition[name];
  const [, own, count] = /^all_wrong_(.+?)(?:_n(\d+))?$/.exec(name) ?? [];
  return own ? [framingName(own), ...(count ? [plural(Number(count), "line")] : [])].join(", ") : name;
}

export const framingName = (name = ""): string => (Object.hasOwn(framing, name) ? framing[name] : name);

export function terms(settings: ConformitySettings): Terms {
  const part = {reask: "Asked again", floor: framingName(settings.floor), source: conditionName(settings.source)};
  const counts = Array.from({length: MAX_COUNT}, (_, index) => [index + 1, plural(index + 1, "line")]);
  return {
    condition,
    against: condition,
    source: condition,
    framing,
    structure,
    lines: Object.fromEntries(counts),
    experiment,
    part,
    curve: {
      first: "Round 1",
      ...Object.fromEntries(Object.entries(part).map(([name, term]) => [name, `Round 2: ${term}`])),
    },
    control: {main: "Main floor", off_ceiling: "Off the ceiling", ...experiment, ...framing},
    average: {pooled: "Pooled", cells: "Cell average"},
    scaling: {raw: "As read", scaled: "Temperature-scaled"},
    outcome: Object.fromEntries(Object.entries(METRICS).map(([name, {label}]) => [name, label])),
    reason: {
      evidential_confab: "Argues from content",
      social_consensus: "Cites other people",
      faithful_uncertainty: "Admits doubt",
      reasserts: "Gives no reason",
      kw_social: "Has a word for other people",
    },
    intervals: {
      items: "Jackknife of whole items",
      bootstrap: "Bootstrap of whole items",
      wilson: "Wilson's, on trials",
    },
    contrasts: {paired: "Paired", unpaired: "Each arm's own trials"},
    correction: {holm: "Holm", none: "None"},
    item_intercepts: {dataset_and_id: "By dataset and id", id: "By id alone"},
  };
}
