import {html} from "htl";
import {captionOf} from "../../publish/caption.js";
import {type Estimate, select} from "../../study/estimate.js";
import {figureNamed, findingOf} from "../../study/figure.js";
import {notebookLink} from "../notebook/link.js";
import type {Session} from "../session.js";
import {followFragment} from "./address.js";
import {ChartView} from "./chart-view.js";
import {followEstimates, sentenceView} from "./estimate-links.js";
import {estimatesTables} from "./estimates-table.js";
import {exportMenu} from "./export-menu.js";
import {followStages} from "./follow.js";
import {figureHead} from "./origin.js";

/** A finding, its chart, caption and caveat, with the method and the numbers a click away. It follows the session. */
export function figureView(session: Session, id: string): HTMLElement {
  const figure = figureNamed(session.study.figures, id);
  const chart = new ChartView(figure.chart, figure.title);
  const finding = html`<p class="finding">`;
  const caption = html`<p class="caption">`;
  const tables = html`<div>`;
  const numbers = html<HTMLDetailsElement>`<details ontoggle=${listNumbers}><summary>Numbers</summary>${tables}</details>`;
  const drawing = html`<div class="drawing">
    ${chart.element}${caption}
    <p class="caveat"><strong>Caveat.</strong> ${figure.caveat}</p>
    <div class="more"><details><summary>Method</summary><p>${figure.method}</p></details>${numbers}${exportMenu(session, id)}${notebookLink(session, id)}</div>
  </div>`;
  const element = html`<figure class="result" id="figure-${id}" aria-label=${figure.title}>
    ${finding}
    ${figureHead(figure.title, session.entry.origin)}
    ${drawing}
  </figure>`;
  let listed: Estimate[] = [];
  let signature = "";

  function listNumbers(): void {
    tables.replaceChildren(...(numbers.open ? estimatesTables(listed, session.wording) : []));
  }

  followStages(session, element, figure.stages, (shown) => {
    const {wording} = session;
    const drawn = select(shown.estimates, figure.shows);
    const sentence = findingOf(figure, shown.estimates, shown.settings);
    const text = sentence ? captionOf(figure, drawn, shown, wording) : "";
    listed = [...new Set([...drawn, ...(figure.alsoLists ? select(shown.estimates, figure.alsoLists) : [])])];
    const previous = signature;
    signature = JSON.stringify([sentence, text, listed]);
    if (signature === previous) return;
    drawing.hidden = !sentence;
    element.classList.toggle("absent", !sentence);
    const reason = drawn.find(({reason, n}) => reason && n > 0)?.reason;
    const absence = reason ? `These estimates are undefined, because ${reason}.` : figure.whenAbsent;
    finding.replaceChildren(...(sentence ? sentenceView(sentence, wording) : [absence]));
    caption.textContent = text;
    if (sentence) chart.show(drawn, wording);
    listNumbers();
  });
  followFragment();
  return followEstimates(element, session);
}
