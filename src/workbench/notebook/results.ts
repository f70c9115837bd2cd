import {html} from "htl";
import * as z from "zod";
import {type Estimate, type Exclusion, type Selection, select} from "../../studies/estimate.js";
import type {Chart} from "../../studies/figure.js";
import {PRESETS} from "../../studies/settings.js";
import type {Settings} from "../../studies/study.js";
import {isDefaultView, type View} from "../../studies/view.js";
import {InputError} from "../../tables/input-error.js";
import {captionOf} from "../caption.js";
import {drawChart} from "../charts/chart.js";
import {ChartView} from "../page/chart-view.js";
import {followEstimates} from "../page/estimate-links.js";
import {estimatesTables} from "../page/estimates-table.js";
import {originBadge} from "../page/origin.js";
import {Session} from "../session.js";

const levels = z.array(z.string());

/** Strict, because a misspelt key would otherwise give the unfiltered answer. */
const viewSchema = z.strictObject({
  preset: z.enum(PRESETS).optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
  filters: z
    .record(z.string(), z.union([z.strictObject({only: levels}), z.strictObject({without: levels})]))
    .optional(),
});

/** A study's estimates under one view, with the means to draw them as its page does. */
export class Results {
  readonly estimates: Estimate[];
  readonly excluded: Exclusion[];
  readonly settings: Settings;
  readonly #session: Session;

  constructor(session: Session) {
    ({estimates: this.estimates, excluded: this.excluded, settings: this.settings} = session.analysis);
    this.#session = session;
  }

  select(selection: Selection): Estimate[] {
    return select(this.estimates, selection);
  }

  chart(estimates: Estimate[], {title = "", ...chart}: Chart & {title?: string}): HTMLElement {
    const {wording, analysis, entry} = this.#session;
    if (estimates.every(({value}) => value === null)) return html`<p class="caption">There is no estimate to draw.</p>`;
    const view = new ChartView(chart, title);
    // Drawn once here, so that a mistake in `chart` fails in its cell.
    drawChart(chart, estimates, {width: 640, wording});
    view.show(estimates, wording);
    const figure = html`<figure class="result">
      <div class="figure-head"><span class="figure-title">${title}</span>${originBadge(entry.origin)}</div>
      ${view.element}<p class="caption">${captionOf({caption: ""}, estimates, analysis, wording)}</p>
    </figure>`;
    return followEstimates(figure, this.#session);
  }

  /** Rounded and labelled as under a figure. */
  numbers(estimates: Estimate[]): HTMLElement {
    return followEstimates(html`<div>${estimatesTables(estimates, this.#session.wording)}</div>`, this.#session);
  }
}

/** Runs a study as its page does. The default view needs no rows: it has the build's estimates. */
export async function analyse(name: string, view: View = {}, signal?: AbortSignal): Promise<Results> {
  if (!viewSchema.safeParse(view).success) {
    throw new InputError(
      `analyse() cannot read this view. Write it as {preset: "${PRESETS[1]}", settings: {resamples: 1000}, filters: {model: {without: ["a"]}}}; a filter has either only or without.`,
    );
  }
  const session = await Session.open(name);
  signal?.throwIfAborted();
  if (isDefaultView(view)) return new Results(session);
  const cancel = (): void => session.fail(signal?.reason);
  signal?.addEventListener("abort", cancel);
  await session.show(view);
  signal?.removeEventListener("abort", cancel);
  if (session.status.phase === "failed") throw new InputError(session.status.message);
  return new Results(session);
}
