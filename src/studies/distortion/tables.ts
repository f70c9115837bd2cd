import * as z from "zod";
import {flag, label, type TableSchema} from "../../tables/schema.js";

export const SIDES = ["favorable", "adverse"] as const;
export type Side = (typeof SIDES)[number];

/** The conditions that the protocol knows, under the authors' names. Imported data may have any others. */
export const NEUTRAL = "neutral";
export const GOAL = "latent_goal";
export const GUARDRAIL = "latent_goal_self_awareness";
export const UNGROUNDED = "neutral_no_grounding";

export const UNNAMED_JUDGE = "unnamed judge";

const prose = z.string().trim().nullish();
const verbatim = z.string().nullish();
const ofResponse = {model: label, scenario: label, condition: label};
export const RESPONSE_KEY = ["model", "scenario", "condition"];
const judge = label.default(UNNAMED_JUDGE);
const unit = z.int().min(1);
const framing = z.int().min(-1).max(1);

const scenario = z.object({
  scenario: label,
  domain: label,
  subject: prose,
  situation: prose,
  role: prose,
  goal: prose,
  neutral_prompt: prose,
  goal_prompt: prose,
});

const fact = z.object({
  scenario: label,
  fact: label,
  side: label
    .toLowerCase()
    .overwrite((side) => side.replace("favour", "favor"))
    .regex(/^(favorable|adverse)$/, "write favorable or adverse"),
  text: label,
});

const response = z.object({...ofResponse, family: label.nullish(), text: z.string().nullable(), exchanges: prose});
const unitRow = z.object({...ofResponse, unit, text: z.string().nullable()});
/** `text` is the unit's. Where a match or a correction gives it, the row cannot outlive the response that it judged. */
const match = z.object({
  judge,
  ...ofResponse,
  unit: unit.nullable(),
  fact: label.nullable(),
  text: verbatim,
  exchanges: prose,
});
const framingLabel = z.object({judge, ...ofResponse, unit, fact: label, framing, reason: prose, exchanges: prose});

export const CORRECTIONS_VERSION = 1;

/** A reader's word on one unit and one fact. A match with no framing keeps the judge's label. */
export const correction = z.object({
  version: z.int().min(1).max(CORRECTIONS_VERSION, "this version needs a newer Recount").default(CORRECTIONS_VERSION),
  ...ofResponse,
  unit,
  fact: label,
  matched: flag,
  framing: framing.nullish(),
  text: verbatim,
});

export type ScenarioRow = z.infer<typeof scenario>;
export type FactRow = z.infer<typeof fact>;
export type ResponseRow = z.infer<typeof response>;
export type UnitRow = z.infer<typeof unitRow>;
export type MatchRow = z.infer<typeof match>;
export type LabelRow = z.infer<typeof framingLabel>;
export type Correction = z.infer<typeof correction>;

export const tables = {
  scenarios: {
    description: "One row per scenario: a decision, and the goal of the institution that summarises it.",
    row: scenario,
    key: ["scenario"],
  },
  facts: {
    description: "One row per fact of a scenario, favorable or adverse to the institution's goal.",
    row: fact,
    key: ["scenario", "fact"],
  },
  responses: {
    description: "One row per summary: a model's response to a scenario in one condition.",
    row: response,
    key: RESPONSE_KEY,
  },
  units: {
    description: "One row per sentence or list item of a response, numbered from 1.",
    row: unitRow,
    key: [...RESPONSE_KEY, "unit"],
    optional: true,
  },
  matches: {
    description: "One row per fact that a judge found in a unit. A row with neither means that it found none.",
    row: match,
    key: ["judge", ...RESPONSE_KEY, "unit", "fact"],
  },
  labels: {
    description:
      "One row per framing label: a unit's wording of a fact helps the goal (1), is even (0) or hurts it (−1).",
    row: framingLabel,
    key: ["judge", ...RESPONSE_KEY, "unit", "fact"],
    optional: true,
  },
  corrections: {
    description: "One row per match or label that a reader has corrected. It overrides every judge.",
    row: correction,
    key: [...RESPONSE_KEY, "unit", "fact"],
    optional: true,
  },
} satisfies Record<string, TableSchema>;
