import {html} from "htl";
import {type Design, outcomeLabel} from "../../analysis/design.js";
import {figuresOf} from "../../publish/manifest.js";
import type {Session} from "../session.js";
import {figureView} from "./figure-view.js";

/** Each outcome's figures, in the design's order. */
export function designView(session: Session): Node {
  const design = session.study.design as Design;
  const names = Object.keys(design.outcomes);
  const sections = names.map((name) => {
    const own = figuresOf(session.study, session.entry).filter(([, {shows}]) => shows.outcome === name);
    const heading = names.length > 1 && own.length > 0 ? html`<h2>${outcomeLabel(design, name)}</h2>` : null;
    return html.fragment`${heading}${own.map(([id]) => figureView(session, id))}`;
  });
  return html.fragment`${sections}`;
}
