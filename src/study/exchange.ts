import type {Message, Outcome} from "./protocol.js";

/** One call as the site shows it: what was sent, and what came back. */
export interface Exchange {
  model: string;
  revision: string;
  /** What the server called the model. */
  reported?: string;
  sample: number;
  time: string;
  messages: Message[];
  /** Every other field of the request. */
  parameters: Record<string, unknown>;
  outcome: Outcome;
  text: string;
  thinking?: string;
  /** The model's refusal, or the filter's message. */
  objection?: string;
  finish?: string;
  usage?: {input?: number; output?: number};
  /** Each token of the reply, with the probabilities of its likeliest alternatives. */
  tokens?: {token: string; alternatives: [token: string, probability: number][]}[];
}

/** The column that names the exchanges behind a row: ids, parted by spaces. */
export const EXCHANGES_COLUMN = "exchanges";

export function exchangeIds(cell: unknown): string[] {
  return [...new Set(String(cell).match(/\b[0-9a-f]{16}\b/g))];
}

export function unpackExchanges(packed: Uint8Array<ArrayBuffer>): Promise<Record<string, Exchange>> {
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** An entry's exchanges are gzipped JSON by id, split by the id's first digit so that a reader fetches few. */
export const exchangeFile = (entry: string, id: string): string => `${entry}/exchanges/${id[0]}.gzip`;

export const exchangeFiles = (entry: string): string[] =>
  [..."0123456789abcdef"].map((digit) => exchangeFile(entry, digit));
