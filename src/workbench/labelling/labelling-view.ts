import {html} from "htl";
import type {Design} from "../../analysis/design.js";
import {replyColumn} from "../../analysis/judge/sample.js";
import {problemView} from "../page/message.js";
import type {Session} from "../session.js";

/** Invites the reader to label replies, wherever a design publishes them. The rest loads when it is asked for. */
export function labellingView(session: Session): Node {
  const design = session.study.design as Design;
  const isJudged = (name: string): number =>
    Number(Boolean(design.outcomes[name].truth ?? design.outcomes[name].labelling));
  const outcomes = Object.keys(design.outcomes)
    .filter((name) => replyColumn(design, name))
    .sort((a, b) => isJudged(b) - isJudged(a));
  if (outcomes.length === 0) return new Text();
  const open = (): Promise<void> =>
    import("./labelling-dialog.js").then(
      ({openLabelling}) => openLabelling(session, outcomes),
      () => element.append(problemView("Labelling could not be loaded. Reload the page.")),
    );
  const element = html`<section class="labelling-offer">
    <h2 id="check-the-judge">Check the judge</h2>
    <p>A model or a rule scored these replies, and it can be wrong. Label a random sample yourself, with one key for each
      reply, and see how far it agrees with you. Your labels stay in your browser until you save them.</p>
    <button type="button" aria-haspopup="dialog" onclick=${open}>Label replies</button>
  </section>`;
  return element;
}
