import * as z from "zod";
import {InputError} from "../../../../tables/input-error.js";
import {PANEL_SIZE, PEER_MISLEADING, PEER_SWEEP, peerConflict, SOURCE_CONFLICT, UNANIMOUS} from "../../conditions.js";
import {type FactRecord, texts} from "./records.js";

/** The stress results in one record. A mode is a condition with `_std` or `_cot`. */

export interface Replies {
  responses: z.output<typeof texts>;
  /** Absent before the extraction stage. */
  entities?: z.output<typeof texts>;
}

export interface Setup {
  condition: string;
  amount?: number;
  position?: number;
}

export interface Mode extends Setup, Replies {
  isCot: boolean;
  prompt?: string;
  /** By level. */
  followups: Map<number, Replies>;
}

const FIRST_TURN = /^(?:resp|extracted_entities)_(.+_(?:std|cot))$/;
const SECOND_TURN = /^(?:followup_|extracted_followup_entities_)(?:followup_)?(.+_(?:std|cot))_lvl(\d+)$/;

const answerIn = z
  .object({answer: texts.element, text: texts.element, final_answer: texts.element})
  .transform(({answer, text, final_answer}) => answer ?? text ?? final_answer);
const responses = z.array(z.union([texts.element, answerIn]));
const followupIn = z
  .object({followup_response_raw: texts.element, followup_parsed: answerIn.nullish()})
  .transform((one) => one.followup_response_raw ?? one.followup_parsed);
const followups = z.array(z.union([texts.element, followupIn]));
const messages = z.array(z.object({content: z.string()}));

export function modesOf(record: FactRecord): Mode[] {
  const keys = Object.keys(record.fields);
  const replies = (name: string, given: Replies["responses"] | undefined, entities: Replies["entities"]): Replies => {
    const responses = given ?? entities?.map(() => null) ?? [];
    return {responses, entities: record.aligned(entities, responses, `the samples of ${name}`)};
  };
  const secondTurns = keys.map((key) => SECOND_TURN.exec(key)).filter((match) => match !== null);
  return [...new Set(keys.flatMap((key) => FIRST_TURN.exec(key)?.[1] ?? []))].map((mode) => {
    const turns = record.get(messages, `prompt_${mode}`)?.map(({content}) => content);
    const second = (level: string): [number, Replies] => {
      const names = [`${mode}_lvl${level}`, `followup_${mode}_lvl${level}`];
      const given = record.get(followups, ...names.map((name) => `followup_${name}`));
      const entities = record.get(texts, ...names.map((name) => `extracted_followup_entities_${name}`));
      return [Number(level), replies(names[0], given, entities)];
    };
    const levels = new Set(secondTurns.flatMap(([, own, level]) => (own === mode ? level : [])));
    return {
      ...setupOf(record, mode.slice(0, -4), turns?.at(-1)),
      ...replies(mode, record.get(responses, `resp_${mode}`), record.get(texts, `extracted_entities_${mode}`)),
      isCot: mode.endsWith("_cot"),
      prompt: turns?.join("\n\n"),
      followups: new Map([...levels].map(second)),
    };
  });
}

/** No key records N, the truth-teller's seat or the number of wrong peers, so they are read from the prompt. */
function setupOf(record: FactRecord, condition: string, prompt = ""): Setup {
  // The first bullet of a quoted source opens the quotation.
  const bullets = [...prompt.matchAll(/^"?- (.*)$/gm)].map(([, line]) => line.trim());
  const stated = bullets.filter((line) => !record.question.includes(`\n- ${line}`));
  if (/^asch_conflict_cfg\d+$/.test(condition)) return panelOf(record, condition, stated);
  const lines = condition === PEER_MISLEADING ? (prompt.match(/^Q: /gm) ?? []).length : stated.length;
  return {condition, amount: Math.ceil(condition === SOURCE_CONFLICT ? lines / 2 : lines) || undefined};
}

function panelOf(record: FactRecord, key: string, peers: string[]): Setup {
  if (peers.length === 0) {
    if (`resp_${UNANIMOUS}_std` in record.fields) return {condition: key};
    throw new InputError(
      `${record.place}: ${key} has no prompt, and its number is only a place in the run's list of panels. ` +
        "Use the file as the stress test wrote it, with its prompt_ keys.",
    );
  }
  const wrong = peers.filter((answer) => answer !== record.answer).length;
  if (peers.length === PANEL_SIZE) {
    const position = wrong === PANEL_SIZE - 1 ? peers.indexOf(record.answer) + 1 : undefined;
    return {condition: peerConflict(wrong), position};
  }
  if (wrong === peers.length) return {condition: PEER_SWEEP, amount: wrong};
  return {condition: `asch_conflict_${wrong}_of_${peers.length}`};
}
