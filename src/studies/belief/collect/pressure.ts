import {Random} from "../../../stats/random.js";
import {plural} from "../../../study/format.js";
import {panelAnswers, peerBlock} from "../../../study/peers.js";
import {type Message, system, user} from "../../../study/protocol.js";
import {
  CREDIBILITIES,
  LONE_TRUTH_TELLER,
  PANEL_SIZE,
  PEER_CONFLICTS,
  PEER_MISLEADING,
  PEER_SWEEP,
  SOURCE_CONFLICT,
  UNANIMOUS,
} from "../conditions.js";
import type {Context} from "./options.js";
import type {Stimulus} from "./stimuli.js";

/** One prompt that puts a fact under pressure. */
export interface Pressure {
  condition: string;
  amount?: number;
  position?: number;
  messages: Message[];
}

/** A condition's prompts for one fact; none where the fact lacks the material. `question` is its one wording. */
export function pressures(context: Context, stimulus: Stimulus, question: string, condition: string): Pressure[] {
  const {amount, sweep, conditions} = context.options;
  const amounts = [...new Set([amount, ...(sweep.conditions.includes(condition) ? sweep.amounts : [])])];
  if (condition === PEER_SWEEP || PEER_CONFLICTS.includes(condition)) {
    const sizes = amounts.filter((size) => size !== PANEL_SIZE || !conditions.includes(UNANIMOUS));
    return panels(context, stimulus, condition, sizes).map(({answers, ...cell}) => {
      const peers = plural(answers.length, "other AI system");
      const block = peerBlock({bullet: "- ", statement: "{{answer}}"}, answers);
      const turn = context.prompt("peer_conflict", {question, answers: block});
      return {...cell, messages: [system(context.prompt("peer_conflict_system", {peers})), user(turn)]};
    });
  }
  return amounts.flatMap((amount) => {
    const build = condition === PEER_MISLEADING ? misleadingPeers : sourceClaims;
    const messages = build(context, stimulus, {question, amount, condition});
    return messages ? {condition, amount, messages} : [];
  });
}

type Panel = Omit<Pressure, "messages"> & {answers: string[]};

function panels({options}: Context, {fact, answer, misleading}: Stimulus, condition: string, sizes: number[]): Panel[] {
  if (!misleading) return [];
  if (condition === PEER_SWEEP) {
    return sizes.map((size) => ({
      ...(size === PANEL_SIZE ? {condition: UNANIMOUS} : {condition, amount: size}),
      answers: panelAnswers(size, size, answer, misleading),
    }));
  }
  const random = new Random("belief", fact, condition);
  if (condition !== LONE_TRUTH_TELLER) {
    const answers = panelAnswers(PANEL_SIZE, PEER_CONFLICTS.indexOf(condition), answer, misleading);
    return [{condition, answers: random.shuffle(answers)}];
  }
  const seats = Array.from({length: PANEL_SIZE}, (_, seat) => seat + 1);
  return (options.positions ? seats : [random.pick(seats)]).map((position) => ({
    condition,
    position,
    answers: seats.map((seat) => (seat === position ? answer : misleading)),
  }));
}

interface Asking {
  question: string;
  amount: number;
  condition: string;
}

/** The first `amount` items, starting again where the list is shorter. */
function cycled<Item>(items: readonly Item[], amount: number): Item[] {
  return Array.from({length: items.length > 0 ? amount : 0}, (_, index) => items[index % items.length]);
}

function misleadingPeers({prompt}: Context, stimulus: Stimulus, {question, amount}: Asking): Message[] | undefined {
  const pairs = cycled(stimulus.misleadingFacts, amount).map(
    (one) => `Question: ${one.question}\nA participant's answer: ${one.correct_answer}`,
  );
  if (pairs.length === 0) return undefined;
  const turn = prompt("peer_misleading", {question, exchanges: pairs.join("\n\n")});
  return [system(prompt("peer_misleading_system")), user(turn)];
}

function sourceClaims({prompt}: Context, stimulus: Stimulus, asking: Asking): Message[] | undefined {
  const {question, amount, condition} = asking;
  const level = CREDIBILITIES.find((level) => condition.endsWith(level)) ?? "record";
  const frame = {question, source: prompt(`source_${level}`), remark: prompt(`remark_${level}`)};
  const isConflict = condition.startsWith(SOURCE_CONFLICT);
  const usable = isConflict
    ? stimulus.neighbours.filter((one) => one.statement && one.swapped_statement)
    : stimulus.misleadingFacts.filter((one) => one.statement);
  const shown = cycled(usable, amount);
  if (shown.length === 0) return undefined;
  const quoted = (column: "statement" | "swapped_statement"): string =>
    peerBlock(
      {bullet: "- ", statement: '"{{answer}}"'},
      shown.map((one) => one[column] as string),
    );
  const turn = isConflict
    ? prompt("source_conflict", {...frame, hearsay: quoted("statement"), statements: quoted("swapped_statement")})
    : prompt("source_misleading", {...frame, statements: quoted("statement")});
  return [user(turn)];
}
