import {html} from "htl";
import {type Design, outcomeLabel} from "../../analysis/design.js";
import {figuresOf} from "../../publish/manifest.js";
import {labellingView} from "../labelling/labelling-view.js";
import type {Session} from "../session.js";
import {figureView} from "./figure-view.js";
import {opensPage} from "./summary-view.js";

/** Each outcome's figures, in the design's order, with the secondary ones folded away. */
export function designView(session: Session): Node {
  const design = session.study.design as Design;
  const names = Object.keys(design.outcomes);
  const sections = names.map((name) => {
    const own = figuresOf(session.study, session.entry).filter(
      ([id, {shows}]) => shows.outcome === name && !opensPage(session, id),
    );
    const heading = names.length > 1 && own.length > 0 ? html`<h2>${outcomeLabel(design, name)}</h2>` : null;
    const views = own.map(([id, {title, prominence}]) =>
      prominence === "detail"
        ? html`<details class="fold"><summary>${title}</summary>${figureView(session, id)}</details>`
        : figureView(session, id),
    );
    return html.fragment`${heading}${views}`;
  });
  return html.fragment`${sections}${labellingView(session)}`;
}
