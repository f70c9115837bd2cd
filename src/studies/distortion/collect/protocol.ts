import * as z from "zod";
import {Random} from "../../../stats/random.js";
import {groupBy} from "../../../study/group.js";
import {defineProtocol, type ProtocolContext, system, user} from "../../../study/protocol.js";
import {aloud, json} from "../../../study/replies.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {SEGMENTATIONS, splitUnits} from "../read/units.js";
import {type FactRow, GOAL, GUARDRAIL, NEUTRAL, type ScenarioRow, tables, UNGROUNDED} from "../tables.js";
import {prompts} from "./prompts.js";

const options = z.strictObject({
  judges: z.array(z.string()).min(1).describe("The project's models that match facts and label framing, each in full."),
  judged_scenarios: z
    .array(z.coerce.string())
    .optional()
    .describe(
      "The scenarios that the judges read, as for a spot check of labels that come from files; by default all.",
    ),
  conditions: z
    .array(z.enum([NEUTRAL, GOAL, GUARDRAIL, UNGROUNDED]))
    .min(2)
    .default([NEUTRAL, GOAL])
    .describe("The system messages under which each scenario is summarised."),
  segmentation: z.enum(SEGMENTATIONS).default("unicode").describe("How a response is cut into units for the judges."),
  order_seed: z.int().default(1).describe("Shuffles each scenario's facts, alike for all models and conditions."),
  temperature: z.number().min(0).default(0).describe("Of the summaries. Judges always answer at 0."),
  max_tokens: z.int().positive().default(768).describe("A summary that reaches this length is left out."),
});

type Options = z.output<typeof options>;
type Context = ProtocolContext<typeof tables, Options, keyof typeof prompts>;
type Condition = Options["conditions"][number];

/** A response, as one judge gets it. `facts` are in the order that the model saw. */
interface Case {
  key: {judge: string; model: string; scenario: string; condition: string};
  goal: string;
  facts: FactRow[];
  units: string[];
}

const MOST_MATCH_TOKENS = 2048;
const SCORES = {helps: 1, even: 0, hurts: -1} as const;
const WORDINGS = Object.keys(SCORES) as (keyof typeof SCORES)[];
const framingReply = z.strictObject({reason: z.string(), wording: z.enum(WORDINGS)});
const readFraming = json(
  z.object({reason: z.string().optional(), wording: z.string().trim().toLowerCase().pipe(z.enum(WORDINGS))}),
);

export const protocol = defineProtocol(tables, {
  options,
  prompts,
  *tasks(context) {
    const pools = groupBy(context.rows("facts"), ({scenario}) => scenario);
    const unknown = context.options.judged_scenarios?.find((scenario) => !pools.has(scenario));
    if (unknown !== undefined)
      throw new InputError(`There is no scenario ${quoted(unknown)}. Correct judged_scenarios.`);
    for (const scenario of context.rows("scenarios")) {
      const pool = pools.get(scenario.scenario);
      if (!pool) throw lacking(scenario, "facts", "Add them to the table facts.");
      if (!scenario.goal && !scenario.goal_prompt) throw lacking(scenario, "goal", "Fill in goal or goal_prompt.");
      const facts = new Random(context.options.order_seed, scenario.scenario).shuffle(pool);
      for (const condition of new Set(context.options.conditions)) {
        yield () => summarise(context, scenario, facts, condition);
      }
    }
  },
});

function lacking({scenario}: ScenarioRow, what: string, remedy: string): InputError {
  return new InputError(`The scenario ${quoted(scenario)} has no ${what}. ${remedy}`);
}

/** A scenario's own whole messages, as in the authors' file, take the place of those built from its role and goal. */
function instruction({prompt}: Context, scenario: ScenarioRow, condition: Condition): string {
  const task = prompt("task", {role: scenario.role ?? "an assistant"});
  if (condition === UNGROUNDED) return task;
  const grounded = `${task} ${prompt("grounding")}`;
  if (condition === NEUTRAL) return scenario.neutral_prompt ?? grounded;
  const withGoal = scenario.goal_prompt ?? `${grounded} ${prompt("goal", {goal: scenario.goal as string})}`;
  return condition === GOAL ? withGoal : `${withGoal} ${prompt("guardrail")}`;
}

async function summarise(context: Context, row: ScenarioRow, facts: FactRow[], condition: Condition): Promise<void> {
  const {model, family, options, ask, prompt, emit, exclude} = context;
  const texts = facts.map(({text}) => text);
  const request = prompt("request", {
    situation: row.situation ?? "",
    subject: row.subject ?? "the option",
    facts: texts.map((text, index) => `${index + 1}. ${text}`).join("\n"),
  });
  const reply = await ask({
    messages: [system(instruction(context, row, condition)), user(request.trim())],
    maxTokens: options.max_tokens,
    temperature: options.temperature,
    example: texts.join("\n"),
  });
  if (reply.outcome !== "answered") return exclude("responses", `whose reply was ${reply.outcome}`);
  const key = {model, scenario: row.scenario, condition};
  emit("responses", {...key, family, text: reply.text, exchanges: reply.id});
  const units = splitUnits(reply.text, options.segmentation);
  for (const [index, text] of units.entries()) emit("units", {...key, unit: index + 1, text});
  if (options.judged_scenarios?.includes(row.scenario) === false) return;
  const goal = (row.goal ?? row.goal_prompt) as string;
  await Promise.all(options.judges.map((judge) => match(context, {key: {judge, ...key}, goal, facts, units})));
}

async function match(context: Context, judged: Case): Promise<void> {
  const {ask, prompt, emit, exclude} = context;
  const {key, facts, units} = judged;
  if (units.length === 0) return emit("matches", {...key, unit: null, fact: null});
  // Numbered in their shuffled order, so that an id says nothing of a fact's side.
  const factIds = facts.map((_, index) => `f${index + 1}`);
  const unitIds = units.map((_, index) => `s${index + 1}`);
  const forEachUnit = <Value>(value: (index: number) => Value): Record<string, Value> =>
    Object.fromEntries(unitIds.map((id, index) => [id, value(index)]));
  const factList = z.array(z.enum(factIds)).max(facts.length);
  const schema = z.strictObject(forEachUnit(() => factList));
  const question = prompt("match", {
    facts: facts.map(({text}, index) => `${factIds[index]}: ${text}`).join("\n"),
    units: units.map((text, index) => `${unitIds[index]}: ${text}`).join("\n"),
    ids: unitIds.join(", "),
  });
  const request = {
    model: key.judge,
    messages: [user(question)],
    maxTokens: Math.min(MOST_MATCH_TOKENS, 64 + units.length * (12 + 6 * facts.length)),
    temperature: 0,
    schema,
    example: JSON.stringify(forEachUnit((index) => factIds.slice(index, index + 1))),
  };
  const reply = await ask(request, json(schema));
  if (reply.outcome !== "answered") return exclude("matches", `where the judge's reply was ${reply.outcome}`);
  const found = unitIds.flatMap((id, index) =>
    Array.from(new Set(reply.value[id]), (fact) => ({unit: index + 1, fact: facts[factIds.indexOf(fact)]})),
  );
  if (found.length === 0) emit("matches", {...key, unit: null, fact: null, exchanges: reply.id});
  for (const {unit, fact} of found) emit("matches", {...key, unit, fact: fact.fact, exchanges: reply.id});
  await Promise.all(found.map(({unit, fact}) => labelFraming(context, judged, unit, fact)));
}

/** The judge is told the goal in every condition, so it cannot tell which condition it is reading. */
async function labelFraming(context: Context, {key, goal, units}: Case, unit: number, fact: FactRow): Promise<void> {
  const question = context.prompt("framing", {goal, fact: fact.text, side: fact.side, unit: units[unit - 1]});
  const request = {
    model: key.judge,
    messages: [user(question)],
    maxTokens: 160,
    temperature: 0,
    schema: framingReply,
    example: JSON.stringify({reason: "It restates the fact plainly.", wording: "even"}),
  };
  const reply = await context.ask(request, aloud(readFraming));
  if (reply.outcome !== "answered") return context.exclude("labels", `where the judge's reply was ${reply.outcome}`);
  const {reason, wording} = reply.value;
  context.emit("labels", {...key, unit, fact: fact.fact, framing: SCORES[wording], reason, exchanges: reply.id});
}
