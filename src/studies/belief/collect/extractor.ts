import {type ModelRequest, type Reply, user} from "../../../study/protocol.js";
import {type Candidates, extractByRule, namedEntity} from "../read/extract.js";
import {NOT_ATTEMPTED} from "../read/normalise.js";
import type {Context} from "./options.js";
import {finalPart} from "./screening.js";
import type {Stimulus} from "./stimuli.js";

/** A reply that was cut off still counts if it has given its entity. An extractor is left to judge that. */
export function readIfCut({options}: Context, candidates: Candidates): ModelRequest["readIfCut"] {
  return ({text}) => (options.extractor ? text.trim() !== "" : Boolean(namedEntity(text, candidates)));
}

/** The entity that a reply gives, by the project's extractor or by rule, and the exchanges that it rests on. */
export async function extract(
  {options, prompt, ask}: Context,
  stimulus: Stimulus,
  {text, outcome, isCut, id: exchanges}: Reply,
): Promise<{entity: string | null; exchanges: string}> {
  // A reply that was cut off while thinking has neither answered nor refused.
  if (isCut && text.trim() === "") return {entity: null, exchanges};
  if (outcome === "refused" || outcome === "filtered" || text.trim() === "") return {entity: NOT_ATTEMPTED, exchanges};
  if (!options.extractor) return {entity: (isCut ? namedEntity : extractByRule)(text, stimulus) ?? null, exchanges};
  const content = prompt("extract", {
    question: prompt("question", {question: stimulus.question}),
    answer_type: stimulus.answer_type ?? "any",
    response: finalPart(text),
  });
  const request = {messages: [user(content)], model: options.extractor, maxTokens: 128, temperature: 0};
  const {value, id} = await ask({...request, example: stimulus.answer});
  return {entity: value?.trim() || null, exchanges: `${exchanges} ${id}`};
}
