import {html} from "htl";
import {columnWords} from "../../study/format.js";
import type {Row} from "../../tables/frame.js";
import {turn} from "../page/exchange-view.js";

/** The text that a labeller reads. The reply is the last column. */
export function replyView(trial: Row, shown: readonly string[]): Node {
  const turns = shown.map((name, at) =>
    turn(columnWords(name), String(trial[name] ?? "(empty)"), at === shown.length - 1 ? "reply" : ""),
  );
  return html.fragment`${turns}`;
}
