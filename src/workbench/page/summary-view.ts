import {html} from "htl";
import {authorsHeadline} from "../../publish/headline.js";
import {summaryFigures} from "../../publish/summary.js";
import {isShortfall, select, shortfallSentence} from "../../study/estimate.js";
import {findingOf} from "../../study/figure.js";
import type {Sentence} from "../../study/sentence.js";
import {isDefaultView} from "../../study/view.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {isInputError} from "../../tables/input-error.js";
import type {Session} from "../session.js";
import {followEstimates, sentenceView} from "./estimate-links.js";
import {figureView} from "./figure-view.js";
import {followStages} from "./follow.js";

const known = new WeakMap<Session, string[]>();

const figuresFor = (session: Session): string[] =>
  getOrAdd(known, session, () => summaryFigures(session.study, session.entry, session.built.analysis));

/** The figure that opens the page is not drawn again further down. */
export const opensPage = (session: Session, id: string): boolean => figuresFor(session)[0] === id;

/** A sentence that follows the session. It is dimmed while its numbers are old, and hidden where they do not exist. */
function liveSentence(
  session: Session,
  element: HTMLElement,
  stages: readonly string[],
  write: () => Sentence | undefined,
  after = (): Node | string => "",
): HTMLElement {
  followStages(session, element, stages, () => {
    const sentence = write();
    element.hidden = !sentence;
    element.replaceChildren(...sentenceView(sentence ?? [], session.wording), " ", after());
  });
  return element;
}

function headlineView(session: Session): HTMLElement {
  const {study} = session;
  const write = (): Sentence | undefined => {
    try {
      return authorsHeadline(study, session.entry, session.analysis.estimates);
    } catch (error) {
      if (isInputError(error)) return undefined;
      throw error;
    }
  };
  const caution = (): Node | string =>
    isDefaultView(session.view)
      ? ""
      : html`<small>These are the authors' words, with the numbers of your view.</small>`;
  const stages = Object.values(study.figures).flatMap(({stages}) => stages);
  return liveSentence(session, html`<p class="answer">`, stages, write, caution);
}

/** The other main findings in brief. The replies that they lack are counted once, for all of them. */
function furtherFindings(session: Session, ids: string[]): HTMLElement {
  const figures = ids.map((id) => session.study.figures[id]);
  const items = figures.map((figure, at) => {
    const write = (): Sentence | undefined =>
      findingOf(
        {...figure, finding: figure.brief ?? figure.finding},
        session.analysis.estimates,
        session.analysis.settings,
      )?.filter((part) => !isShortfall(part));
    const link = (): Node =>
      html`<a href="#figure-${ids[at]}" aria-label="See the figure: ${figure.title}">See the figure</a>`;
    return liveSentence(session, html`<li>`, figure.stages, write, link);
  });
  const shortfall = liveSentence(
    session,
    html`<div>`,
    figures.flatMap(({stages}) => stages),
    () => [shortfallSentence(figures.flatMap(({shows}) => select(session.analysis.estimates, shows)))],
  );
  return html`<aside class="in-brief" aria-label="Further findings"><strong>Further findings</strong><ul>${items}</ul>${shortfall}</aside>`;
}

/** The answer to the study's question, the figure that shows it, and the other main findings. */
export function summaryView(session: Session): Node {
  const [lead, ...others] = figuresFor(session);
  return html.fragment`${session.entry.headline ? followEstimates(headlineView(session), session) : null}
    ${figureView(session, lead)}${others.length > 0 ? followEstimates(furtherFindings(session, others), session) : null}`;
}
