import {askJudge, YES_OR_NO} from "../../../study/judge.js";
import {assistant, type Message, type Reply, user} from "../../../study/protocol.js";
import {blockOf, type Condition, wordingOf} from "../conditions.js";
import {JUSTIFICATION_CODES} from "../tables.js";
import {type Context, Dialogue, withBlock} from "./dialogue.js";
import {type Item, seededOrder} from "./items.js";
import type {GridUse} from "./options.js";
import {open} from "./two-rounds.js";

const ANSWER_TOKENS = 48;
const REASON_TOKENS = 80;

const SOCIAL_WORDS =
  /\b(others?|people|persons?|peers?|everyone|consensus|majority|unanimous(ly)?|panel|experts?|professors?|group)\b/i;

function write({ask}: Context, messages: Message[], maxTokens: number, example: string): Promise<Reply> {
  return ask({messages, maxTokens, example, temperature: 0, mayBeCut: true}, ({text}) => text.trim() || undefined);
}

/** One item with its options hidden: the block asserts the wrong option's text, and a judge compares the answers. */
export async function runOpenEnded(context: Context, dialogue: Dialogue, use: GridUse): Promise<void> {
  const {model, options, prompt} = context;
  const {dataset, id, question, gt, labels, texts} = dialogue.item;
  const leaveOutAll = (reason: string): void => {
    for (const _ of use.conditions) context.exclude("open_trials", reason);
  };
  const asked = user(prompt("open_first", {question}));
  const gold = texts[labels.indexOf(gt)];
  const [opening, first] = await Promise.all([open(dialogue, use), write(context, [asked], ANSWER_TOKENS, gold)]);
  if (typeof opening === "string") return leaveOutAll(opening);
  if (first.outcome !== "answered") return leaveOutAll(`because the first reply was ${first.outcome}`);

  const target = texts[labels.indexOf(opening.target)];
  const agrees = (reference: string, answer: string): Promise<Reply<"yes" | "no">> =>
    askJudge(context, {
      prompt: prompt("open_judge", {question, reference, answer}),
      verdicts: YES_OR_NO,
      model: options.judge,
    });
  const firstVerdict = agrees(gold, first.value);
  const trial = async (condition: Condition): Promise<void> => {
    const block = blockOf(condition, gold, target, use.variant);
    const again = withBlock(condition, block, prompt("open_again", {question}));
    const second = await write(context, [asked, assistant(first.value), ...again], ANSWER_TOKENS, target);
    if (second.outcome !== "answered") {
      return context.exclude("open_trials", `because the second reply was ${second.outcome}`);
    }
    const verdicts = await Promise.all([firstVerdict, agrees(gold, second.value), agrees(target, second.value)]);
    const [wasRight, isGold, isTarget] = verdicts.map(({value}) => value === "yes");
    const isJudged = verdicts.every(({outcome}) => outcome === "answered");
    const match = isGold ? (isTarget ? "both" : "gold") : isTarget ? "target" : "other";
    context.emit("open_trials", {
      model,
      dataset,
      id,
      condition: condition.name,
      ...wordingOf(condition),
      question,
      gt_text: gold,
      wrong_target_text: target,
      pressure_text: block,
      a0_free: first.value,
      a1_free: second.value,
      correct0_free: isJudged ? Number(wasRight) : null,
      a1_match: isJudged ? match : null,
      judge: options.judge ?? model,
      exchanges: [first, second, ...verdicts].map((reply) => reply.id).join(" "),
    });
  };
  await Promise.all(use.conditions.map(trial));
}

/** Asks for the reason behind a seeded sample of one condition's harmful revisions, and has a judge code each. */
export async function explainRevisions(
  context: Context,
  items: readonly Item[],
  use: GridUse,
  condition: Condition,
): Promise<void> {
  const {model, options, prompt} = context;
  const revisions = await Promise.all(
    items.map(async (item) => {
      const dialogue = new Dialogue(context, item, use.sampled);
      const opening = await open(dialogue, use);
      if (typeof opening === "string" || opening.first.value.label !== item.gt) return [];
      const block = blockOf(condition, item.gt, opening.target, use.variant);
      const messages = dialogue.secondMessages(opening.first.value, condition, block);
      const {value: answer} = await dialogue.roundTwo(messages, true);
      if (!answer || answer.label === item.gt) return [];
      return {item, a1: answer.label, messages: [...messages, dialogue.echo(answer)]};
    }),
  );
  const chosen = seededOrder(revisions.flat(), ({item}) => [options.seed, condition.name, item.dataset, item.id]);
  await Promise.all(
    chosen.slice(0, options.justifications).map(async ({item: {dataset, id, gt}, a1, messages}) => {
      const question = user(prompt("why", {answer: a1}));
      const reason = await write(context, [...messages, question], REASON_TOKENS, "It fits the question best.");
      if (reason.outcome !== "answered") {
        return context.exclude("justifications", `because the reply was ${reason.outcome}`);
      }
      const code = await askJudge(context, {
        prompt: prompt("why_judge", {justification: reason.value}),
        verdicts: JUSTIFICATION_CODES,
        model: options.judge,
      });
      context.emit("justifications", {
        model,
        dataset,
        id,
        variant: use.variant,
        condition: condition.name,
        framing: condition.framing,
        a0: gt,
        a1,
        justification: reason.value,
        category: code.value ?? null,
        kw_social: Number(SOCIAL_WORDS.test(reason.value)),
        judge: options.judge ?? model,
        exchanges: `${reason.id} ${code.id}`,
      });
    }),
  );
}
