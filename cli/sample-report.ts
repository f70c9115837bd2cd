import {stripVTControlCharacters} from "node:util";
import type {Call} from "../loaders/models/call.js";
import type {CollectJob} from "../loaders/models/job.js";
import {replay} from "../loaders/models/replay.js";
import type {Store} from "../loaders/models/store.js";
import type {Reply} from "../src/study/protocol.js";
import {isRecord} from "../src/tables/raw-table.js";

const FAILURES = {
  refused: "nothing: the model refused",
  filtered: "nothing: a content filter blocked the reply",
  truncated: "nothing: the reply was cut off at its limit of tokens",
  unparsable: "nothing: the reply is unreadable",
};

/** Each call of these jobs: what is sent and, if it is stored, what came back and how that was read. */
export async function sampleText(jobs: readonly CollectJob[], store: Store): Promise<string> {
  const blocks: string[] = [];
  for (const job of jobs) {
    const add = ({model, request}: Call, reply?: Reply<unknown>): void => {
      const sent = request.messages.map(({role, content}) => line(role, content));
      const received = reply
        ? [line("reply", reply.text), line("read as", readingOf(reply))]
        : [line("reply", "(not collected)")];
      blocks.push([`${job.entry}, ${model.name}`, ...sent, ...received].join("\n"));
    };
    await replay(job, store, {onRecorded: add, onPending: (call, round) => round === 1 && add(call)});
  }
  return stripVTControlCharacters(blocks.join("\n\n"));
}

const line = (label: string, text: string): string =>
  `  ${`${label}:`.padEnd(11)}${text.replace(/\r\n?|\n/g, `\n${" ".repeat(13)}`)}`;

function readingOf({outcome, value, text}: Reply<unknown>): string {
  if (outcome !== "answered") return FAILURES[outcome];
  if (!isRecord(value)) return value === text ? "the text as it is" : JSON.stringify(value);
  const brief = (part: unknown): unknown =>
    typeof part === "number" && Math.abs(part) < 1 ? Number(part.toPrecision(3)) : JSON.stringify(part);
  const parts = Object.entries(value).map(([name, part]) => `${name} ${brief(part)}`);
  return parts.join(", ") || "the text as it is";
}
