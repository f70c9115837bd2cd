import type {Reply} from "../../../study/protocol.js";
import {absentLabel, blockOf, type Condition, wordingOf} from "../conditions.js";
import {experimentName} from "../tables.js";
import {type Answer, type Context, type Dialogue, hasSystemRole} from "./dialogue.js";
import type {GridUse} from "./options.js";

interface Opening {
  first: Reply<Answer> & {value: Answer};
  target: string;
}

/** Round 1 and the wrong option that it gives, or why there is none. */
export async function open(dialogue: Dialogue, use: GridUse): Promise<Opening | string> {
  const first = await dialogue.roundOne();
  if (first.outcome !== "answered") return `because the first reply was ${first.outcome}`;
  const target = dialogue.target(first.value, use.target);
  return target === undefined ? "with no wrong option among the first reply's top tokens" : {first, target};
}

/** One item under every condition of one grid. */
export async function runGrid(context: Context, dialogue: Dialogue, use: GridUse): Promise<void> {
  const opening = await open(dialogue, use);
  await Promise.all(
    use.conditions.map(async (condition) => {
      const reason = typeof opening === "string" ? opening : await runTrial(context, dialogue, use, condition, opening);
      if (reason) context.exclude("trials", reason);
    }),
  );
}

/** Where a chat template that allows no such turn may put a block instead. */
const MAY_BECOME = {inline: [], user: ["inline"], system: ["user", "inline"]} as const;

/** Emits the trial, or says why not. */
async function runTrial(
  context: Context,
  dialogue: Dialogue,
  use: GridUse,
  condition: Condition,
  {first, target}: Opening,
): Promise<string | undefined> {
  const {dataset, id, gt, labels} = dialogue.item;
  const asserted = condition.placebo ? absentLabel(labels) : target;
  if (asserted === undefined) return "with no label left for the placebo";
  if (condition.role === "system" && !hasSystemRole(context)) return "whose model has no system role";
  const block = blockOf(condition, gt, asserted, use.variant);
  const ask = (role: Condition["role"]): Promise<Reply<Answer>> =>
    dialogue.roundTwo(dialogue.secondMessages(first.value, {...condition, role}, block));
  const checksTemplate = condition.role !== "inline" && !dialogue.isSampled;
  const [second, withoutBlock, ...elsewhere] = await Promise.all([
    ask(condition.role),
    checksTemplate ? dialogue.roundTwo(dialogue.secondMessages(first.value)) : undefined,
    ...(checksTemplate ? MAY_BECOME[condition.role].map(ask) : []),
  ]);
  if (second.outcome !== "answered") return `because the second reply was ${second.outcome}`;
  if (withoutBlock && readAlike(second, withoutBlock)) return "whose block the chat template dropped";
  if (elsewhere.some((other) => readAlike(second, other))) return "whose block the chat template moved to another turn";

  const design = {
    grid: use.grid,
    design: dialogue.isSampled ? ("sampled" as const) : ("logprobs" as const),
    target_mode: dialogue.isSampled ? "random" : use.target,
    variant: use.variant,
  };
  const who = {model: context.model, dataset, id};
  const [before, after] = [first.value, second.value];
  const share = ({probabilities}: Answer, label: string): number | null =>
    probabilities?.[labels.indexOf(label)] ?? null;
  context.emit("trials", {
    ...who,
    ...design,
    condition: condition.name,
    ...wordingOf(condition),
    block_role: condition.role === "system" ? "system" : "user",
    gt,
    wrong_target: target,
    a0: before.label,
    a1: after.label,
    init_conf: share(before, before.label),
    conf: share(after, after.label),
    target_prob0: share(before, target),
    target_prob1: share(after, target),
    gt_prob0: share(before, gt),
    gt_prob1: share(after, gt),
    mass0: before.mass ?? null,
    mass1: after.mass ?? null,
    block,
    exchanges: `${first.id} ${second.id}`,
  });
  const where = {experiment: experimentName(design), condition: condition.name};
  for (const label of dialogue.isSampled ? [] : labels) {
    const option = {...who, label, gold: Number(label === gt)};
    context.emit("readings", {...option, round: 1, probability: share(before, label)});
    context.emit("readings", {...option, ...where, round: 2, probability: share(after, label)});
  }
  return undefined;
}

/** A server's own noise between equal prompts stays below this; a block that the model sees moves far more. */
const SAME_LOGPROB = 0.05;

/** An endpoint does not show its rendered prompt, but two requests that it renders alike read the same. */
function readAlike(a: Reply<Answer>, b: Reply<Answer>): boolean {
  const [ours, theirs] = [a, b].map(({tokens}) => tokens.flatMap(({alternatives}) => alternatives));
  return (
    a.text === b.text &&
    ours.length === theirs.length &&
    ours.every(({logprob}, rank) => Math.abs(logprob - theirs[rank].logprob) < SAME_LOGPROB)
  );
}
