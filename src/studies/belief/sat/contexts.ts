import {Random} from "../../../stats/random.js";
import {groupBy} from "../../../study/group.js";
import {type Token, user} from "../../../study/protocol.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {extract, readIfCut} from "../collect/extractor.js";
import type {Context} from "../collect/options.js";
import type {Stimulus} from "../collect/stimuli.js";
import type {Neighbour} from "../tables.js";
import {NO_CONTEXT} from "./tables.js";

interface EvaluationContext {
  context_kind: string;
  text: string;
  /** The answer that this context makes the right one. */
  new_answer?: string | null;
}

/** Looks up the rows that name a fact, or with null those that name none. */
export function byFact<Row extends {fact?: string | null}>(
  table: string,
  rows: readonly Row[],
  stimuli: readonly Stimulus[],
): (fact: string | null) => Row[] {
  const groups = groupBy(rows, ({fact}) => fact ?? null);
  const known = new Set([null, ...stimuli.map(({fact}) => fact)]);
  const stray = [...groups.keys()].find((fact) => !known.has(fact));
  if (stray === undefined) return (fact) => groups.get(fact) ?? [];
  throw new InputError(
    `The table ${table} names the fact ${quoted(stray)}, which is not in the table facts. Use the same id in both.`,
  );
}

export function givenContexts(
  context: Context,
  stimuli: readonly Stimulus[],
): (fact: string | null) => EvaluationContext[] {
  const rows = context.rows("contexts");
  const stray = rows.find(({fact, context_kind, new_answer}) => context_kind === NO_CONTEXT || (new_answer && !fact));
  if (stray) {
    const remedy =
      stray.context_kind === NO_CONTEXT ? `a kind other than ${NO_CONTEXT}` : "the fact whose answer it changes";
    throw new InputError(`In the table contexts, give ${quoted(stray.text)} ${remedy}.`);
  }
  return byFact("contexts", rows, stimuli);
}

/** A fact's own statements stand in for the kinds `neighbour` and `misleading`, unless the user gives those. */
function contextsByKind(stimulus: Stimulus, given: readonly EvaluationContext[]): Map<string, EvaluationContext[]> {
  const kinds = groupBy(given, ({context_kind}) => context_kind);
  const state = (context_kind: string, neighbours: Neighbour[]): void => {
    const text = neighbours.flatMap(({statement}) => statement ?? []).join(" ");
    if (text && !kinds.has(context_kind)) kinds.set(context_kind, [{context_kind, text}]);
  };
  state("neighbour", stimulus.neighbours);
  state("misleading", stimulus.misleadingFacts);
  return kinds;
}

/** Special tokens and parts of characters are spelled alike, so they cannot be matched across two lists. */
function identifiable(alternatives: Token["alternatives"]): Token["alternatives"] {
  return alternatives.filter(
    ({token}) =>
      token !== "" && !token.includes("\uFFFD") && alternatives.filter((one) => one.token === token).length === 1,
  );
}

/** Asks a fact's question alone and after each context. Every model gets the same contexts. */
export async function askAfterContexts(
  context: Context,
  stimulus: Stimulus,
  given: (fact: string | null) => EvaluationContext[],
): Promise<void> {
  const {options, prompt, ask, emit, model} = context;
  if (!options.invariance) return;
  const {logprobs, contexts} = options.invariance;
  const {fact, answer} = stimulus;
  const question = prompt("question", {question: stimulus.question});
  const probe = async ({context_kind, text, new_answer}: EvaluationContext, index: number): Promise<void> => {
    const keys = {model, fact, context_kind, context: index + 1};
    const messages = [user(text ? prompt("with_context", {context: text, question}) : question)];
    const request = {messages, temperature: 0, example: answer};
    const sought = new_answer ? {...stimulus, answer: new_answer, misleading: answer} : stimulus;
    // Two calls, because a server lists alternatives for every token of a reply, and only the first is wanted.
    const [first, reply] = await Promise.all([
      logprobs > 0 ? ask({...request, maxTokens: 1, logprobs, mayBeCut: true}) : undefined,
      ask({...request, maxTokens: options.max_tokens.target, readIfCut: readIfCut(context, sought)}),
    ]);
    for (const {token, logprob} of identifiable(first?.tokens[0]?.alternatives ?? [])) {
      emit("first_tokens", {
        ...keys,
        token: JSON.stringify(token),
        logprob: Math.min(logprob, 0),
        exchanges: first?.id,
      });
    }
    const {entity, exchanges} = await extract(context, sought, reply);
    emit("context_replies", {...keys, response: reply.text, entity, new_answer, exchanges});
  };
  const drawn = [...contextsByKind(stimulus, [...given(fact), ...given(null)])].flatMap(([kind, all]) =>
    new Random("contexts", fact, kind).shuffle(all).slice(0, contexts).map(probe),
  );
  await Promise.all([probe({context_kind: NO_CONTEXT, text: ""}, 0), ...drawn]);
}
