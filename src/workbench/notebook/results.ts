import {html} from "htl";
import * as z from "zod";
import {drawChart} from "../../charts/chart.js";
import type {Analysis} from "../../engine/engine.js";
import {checkNamed} from "../../engine/fragility.js";
import {captionOf} from "../../publish/caption.js";
import {addressOf, type Estimate, type Exclusion, type Selection, select} from "../../study/estimate.js";
import type {Chart} from "../../study/figure.js";
import {PRESETS} from "../../study/settings.js";
import type {Settings} from "../../study/study.js";
import {isDefaultView, type View} from "../../study/view.js";
import {InputError} from "../../tables/input-error.js";
import {ChartView} from "../page/chart-view.js";
import {followEstimates} from "../page/estimate-links.js";
import {estimatesTables} from "../page/estimates-table.js";
import {figureHead} from "../page/origin.js";
import {Session} from "../session.js";

const levels = z.array(z.string());

/** A view and, to run a fragility check under it, the check's name and the estimate that it follows. */
export interface Request extends View {
  check?: string;
  subject?: Record<string, string>;
}

/** Strict, because a misspelt key would otherwise give the unfiltered answer. */
const requestSchema = z.strictObject({
  check: z.string().optional(),
  subject: z.record(z.string(), z.string()).optional(),
  preset: z.enum(PRESETS).optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
  filters: z
    .record(z.string(), z.union([z.strictObject({only: levels}), z.strictObject({without: levels})]))
    .optional(),
});

/** A study's estimates under one view, with the means to draw them as its page does. */
class Results {
  readonly estimates: Estimate[];
  readonly excluded: Exclusion[];
  readonly settings: Settings;
  readonly #session: Session;
  readonly #follow: (element: HTMLElement) => HTMLElement;

  /** The result of the fragility check `check` stands in for the session's. */
  constructor(session: Session, check?: string) {
    const checked = check === undefined ? undefined : session.checked.get(check);
    ({estimates: this.estimates, excluded: this.excluded, settings: this.settings} = checked ?? session.analysis);
    this.#follow = (element) => followEstimates(element, session, check);
    this.#session = session;
  }

  select(selection: Selection): Estimate[] {
    return select(this.estimates, selection);
  }

  chart(estimates: Estimate[], {title = "", ...chart}: Chart & {title?: string}): HTMLElement {
    const {wording, entry} = this.#session;
    this.#requireEstimates("chart", estimates);
    if (estimates.every(({value}) => value === null)) return html`<p class="caption">There is no estimate to draw.</p>`;
    const view = new ChartView(chart, title);
    // Drawn once here, so that a mistake in `chart` fails in its cell.
    drawChart(chart, estimates, {width: 640, wording});
    view.show(estimates, wording);
    const figure = html`<figure class="result">
      ${figureHead(title, entry.origin)}
      ${view.element}<p class="caption">${captionOf({caption: ""}, estimates, this, wording)}</p>
    </figure>`;
    return this.#follow(figure);
  }

  /** Rounded and labelled as under a figure. */
  numbers(estimates: Estimate[]): HTMLElement {
    this.#requireEstimates("numbers", estimates);
    return this.#follow(html`<div>${estimatesTables(estimates, this.#session.wording)}</div>`);
  }

  #requireEstimates(method: string, given: unknown): void {
    const {measures} = this.#session.study;
    const isEstimate = (one?: Partial<Estimate>): boolean => Object.hasOwn(measures, String(one?.measure)) && !!one?.by;
    if (Array.isArray(given) && given.every(isEstimate)) return;
    throw new InputError(
      `${method}() takes a list of this study's estimates, such as select({measure: "${this.estimates[0]?.measure}"}) gives. ` +
        "To draw rows of your own, use Plot.plot(); to list them, use table().",
    );
  }
}

/** Runs a study as its page does. The default view needs no rows: it has the build's estimates. */
export async function analyse(name: string, request: Request = {}, signal?: AbortSignal): Promise<Results> {
  if (!requestSchema.safeParse(request).success) {
    throw new InputError(
      `analyse() cannot read this view. Write it as {preset: "${PRESETS[1]}", settings: ` +
        `{resamples: 1000}, filters: {model: {without: ["a"]}}}; a filter has either only or without.`,
    );
  }
  const {check, subject, ...view} = request;
  const session = await Session.open(name);
  signal?.throwIfAborted();
  if (!isDefaultView(view)) {
    session.view = view;
    session.analysis = await session.analyse({signal});
  }
  if (check === undefined) return new Results(session);
  const {study, analysis} = session;
  const part = checkNamed(study, check).part(analysis, subject && subjectIn(analysis, subject));
  session.checked.set(check, part ? await session.analyse({part, signal}) : {...analysis, estimates: []});
  return new Results(session, check);
}

function subjectIn({estimates}: Analysis, {measure, ...by}: Record<string, string>): Estimate {
  const address = addressOf({measure, by});
  const found = estimates.find((one) => addressOf(one) === address);
  if (found) return found;
  throw new InputError("No estimate in this view is the subject. Give its measure and all of its keys.");
}
