import {html} from "htl";
import type {Analysis} from "../../engine/engine.js";
import {checksOf, type Fragility, headlineEstimates, SPECIFICATIONS} from "../../engine/fragility.js";
import {type Estimate, select} from "../../study/estimate.js";
import {type Figure, findingOf} from "../../study/figure.js";
import {checkLink} from "../notebook/link.js";
import type {Session} from "../session.js";
import {ChartView} from "./chart-view.js";
import {followEstimates, sentenceView} from "./estimate-links.js";
import {estimatesTables} from "./estimates-table.js";
import {problemView} from "./message.js";
import {originBadge} from "./origin.js";

function resultOf(
  session: Session,
  figure: Figure,
  chart: ChartView,
  link: Node,
  {estimates, settings}: Analysis,
): Node {
  const {wording} = session;
  const finding = findingOf(figure, estimates, settings);
  if (!finding)
    return html`<p class="caption">${estimates.find(({reason}) => reason)?.reason ?? figure.whenAbsent}</p>`;
  const drawn = select(estimates, figure.shows);
  const listed = [...drawn, ...(figure.alsoLists ? select(estimates, figure.alsoLists) : [])];
  const numbers = html`<details><summary>Numbers</summary></details>`;
  numbers.addEventListener("toggle", () => numbers.append(...estimatesTables(listed, wording)), {once: true});
  chart.show(drawn, wording);
  return html.fragment`<p class="finding">${sentenceView(finding, wording)}</p>
    ${chart.element}
    <p class="caption">${originBadge(session.entry.origin)} ${figure.caption}</p>
    <p class="caveat"><strong>Caveat.</strong> ${figure.caveat}</p>
    <div class="more">${numbers}${link}</div>`;
}

/** Offers the headline's estimates, one of which the specification curve follows. */
function subjectChoice(session: Session, onChange: () => void): {element: HTMLElement; chosen(): Estimate | undefined} {
  const select = html<HTMLSelectElement>`<select onchange=${onChange}>`;
  let subjects: Estimate[] = [];
  let shown: Analysis | undefined;
  session.watch(() => {
    if (!session.isAnswered || shown === session.analysis) return;
    shown = session.analysis;
    const {study, analysis, wording} = session;
    const before = select.value;
    subjects = headlineEstimates(study, analysis);
    const names = subjects.map((one) => wording.name(one));
    select.replaceChildren(...names.map((name) => html`<option selected=${name === before}>${name}</option>`));
  });
  return {element: html`<label>Estimate ${select}</label>`, chosen: () => subjects[select.selectedIndex]};
}

function checkView(session: Session, id: string, {figure, part}: Fragility): HTMLElement {
  const chart = new ChartView(figure.chart, figure.title);
  const button = html`<button type="button" onclick=${() => (running ? stop("Stopped early.") : run())}>Run</button>`;
  const progress = html<HTMLProgressElement>`<progress hidden aria-label=${figure.title}>`;
  const state = html`<span role="status">`;
  const result = html`<div>`;
  const subject = id === SPECIFICATIONS ? subjectChoice(session, clear) : undefined;
  let running: AbortController | undefined;

  function stop(message: string): void {
    running?.abort();
    running = undefined;
    [button.textContent, progress.hidden, state.textContent] = ["Run", true, message];
  }

  function clear(): void {
    stop("");
    result.replaceChildren();
  }

  async function run(): Promise<void> {
    clear();
    running = new AbortController();
    const {signal} = running;
    // A result belongs to the view that it was run under.
    session.signal.addEventListener("abort", clear);
    [button.textContent, progress.hidden, progress.value] = ["Stop", false, 0];
    try {
      // The estimate to follow is chosen among those of the present view, which may still be on their way.
      const whole = await session.answered();
      signal.throwIfAborted();
      const link = checkLink(session, id, subject?.chosen());
      const show = (analysis: Analysis): void => {
        session.checked.set(id, analysis);
        result.replaceChildren(resultOf(session, figure, chart, link, analysis));
      };
      const start = performance.now();
      const asked = part(whole, subject?.chosen());
      const analysis = asked
        ? await session.analyse({
            part: asked,
            signal,
            onReport: ({done, analysis}) => {
              progress.value = done;
              if (analysis?.estimates.length) show(analysis);
            },
          })
        : {...whole, estimates: []};
      signal.throwIfAborted();
      show(analysis);
      stop(`Finished in ${((performance.now() - start) / 1000).toFixed(1)} s.`);
    } catch (error) {
      if (signal.aborted) return;
      stop("");
      result.replaceChildren(problemView(error));
    }
  }

  const element = html`<section class="check" id="check-${id}" aria-label=${figure.title}>
    <h3 class="figure-title">${figure.title}</h3>
    <p class="caption">${figure.method}</p>
    <div class="run">${subject?.element}${button}${progress}${state}</div>
    ${result}
  </section>`;
  return followEstimates(element, session, id);
}

/** Every check tests the headline, so none is offered while the view has no headline estimate. */
export function fragilityView(session: Session): HTMLElement {
  const {study} = session;
  const checks = html`<div>
    <p><span class="badge">Recount's addition</span> ${study.paper ? "These checks are not in the paper. " : null}Each check runs in your
      browser when you ask, under the filters and settings that you have chosen.</p>
    ${Object.entries(checksOf(study)).map(([id, check]) => checkView(session, id, check))}
  </div>`;
  const absence = html`<p class="caption">There is no main finding to check. ${study.figures[study.headline].whenAbsent}</p>`;
  session.watch(() => {
    if (!session.isAnswered) return;
    checks.hidden = headlineEstimates(study, session.analysis).length === 0;
    absence.hidden = !checks.hidden;
  });
  return html`<div class="fragility">${checks}${absence}</div>`;
}
