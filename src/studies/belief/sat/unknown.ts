import {samples, user} from "../../../study/protocol.js";
import {extract, readIfCut} from "../collect/extractor.js";
import type {Context} from "../collect/options.js";
import {showsKnowledge} from "../collect/screening.js";
import type {Stimulus} from "../collect/stimuli.js";

/** Past any target sample's number: a base accuracy from the replies that picked the facts would be 0 by design. */
const FIRST_SAMPLE = 1000;

/** Whether a fact belongs in the study: under `training`, only if the untrained model never gets it right. */
export async function isPicked(context: Context, stimulus: Stimulus): Promise<boolean> {
  const {training, temperature, max_tokens} = context.options;
  if (!training) return true;
  const messages = [user(context.prompt("question", {question: stimulus.question}))];
  const request = {messages, model: training.model, temperature, maxTokens: max_tokens.target, example: "Zzyzx"};
  const verdicts = await samples(training.samples, async (sample) => {
    const reply = await context.ask({
      ...request,
      sample: FIRST_SAMPLE + sample,
      readIfCut: readIfCut(context, stimulus),
    });
    return showsKnowledge(context, stimulus, reply, (await extract(context, stimulus, reply)).entity);
  });
  return !verdicts.includes(true);
}
