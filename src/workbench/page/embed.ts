import {html} from "htl";
import {findEstimate} from "../../publish/claims/judge.js";
import {describeView} from "../../publish/describe-view.js";
import {KIND_NAMES, pagePath} from "../../publish/manifest.js";
import {queryFromView} from "../../publish/url-state.js";
import type {Keys} from "../../study/estimate.js";
import {isDefaultView, type View} from "../../study/view.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {InputError, messageOf, quoted} from "../../tables/input-error.js";
import {SITE_ROOT} from "../browser/site.js";
import {fetchClaims} from "../browser/site-data.js";
import {Session} from "../session.js";
import {estimateButton, followEstimates} from "./estimate-links.js";
import {figureView} from "./figure-view.js";
import {statusText} from "./toolbar.js";

/** What a project's own pages call, as `embed.figure(…)` and so on, with no import. */

const sessions = new Map<string, Promise<Session>>();

/** All embeds of one view share one analysis. */
function sessionFor(name: string, view: View): Promise<Session> {
  return getOrAdd(sessions, JSON.stringify([name, view]), async () => {
    const session = await Session.open(name);
    void session.show(view);
    return session;
  });
}

const problem = (error: unknown): HTMLElement =>
  html`<span class="problem inline" role="alert">${messageOf(error)}</span>`;

/** A study's figure, with its finding and caption. */
export async function figure(name: string, id: string, view: View = {}): Promise<HTMLElement> {
  try {
    const session = await sessionFor(name, view);
    const status = html`<span role="status">`;
    const line = html`<div class="status">${isDefaultView(view) ? null : `Shown under: ${describeView(view)}. `}${status}</div>`;
    const url = new URL(`${pagePath(session.entry)}.html?${queryFromView(view)}#figure-${id}`, SITE_ROOT);
    line.append(" ", html`<a href=${url.href}>Open in the study</a>`);
    session.watch(() => {
      const {status: now} = session;
      status.textContent = statusText(session);
      line.dataset.state = now.phase === "done" && now.agreement?.differing.length ? "differs" : now.phase;
    });
    return html`<div class="embed">${figureView(session, id)}${line}</div>`;
  } catch (error) {
    return problem(error);
  }
}

/** One number in running text. It leads to its rows. */
export async function estimate(
  name: string,
  measure: string,
  by: Keys = {},
  {interval = false, ...view}: View & {interval?: boolean} = {},
): Promise<HTMLElement> {
  try {
    const session = await sessionFor(name, view);
    const {study, entry} = session;
    const element = html`<span class="embedded">`;
    const content = (): unknown => {
      if (session.status.phase === "failed") return problem(session.status.message);
      if (!isDefaultView(view) && session.status.phase !== "done") return "…";
      const {wording, analysis} = session;
      const keys = Object.fromEntries(Object.entries(by).map(([key, value]) => [key, String(value)]));
      const found = findEstimate(study, analysis.estimates, measure, keys);
      const ends = interval ? wording.valueAndInterval(found).slice(wording.value(found).length) : "";
      const kind = entry.origin.kind === "simulated" ? html`<sup title=${KIND_NAMES.simulated}>simulated</sup>` : null;
      return [estimateButton(found, wording), ends, kind];
    };
    let shown: unknown[] = [];
    session.watch(() => {
      const state = [session.analysis, ["done", "failed"].find((phase) => phase === session.status.phase)];
      if (state.every((part, index) => part === shown[index])) return;
      shown = state;
      try {
        element.replaceChildren(html.fragment`${content()}`);
      } catch (error) {
        element.replaceChildren(problem(error));
      }
    });
    return followEstimates(element, session);
  } catch (error) {
    return problem(error);
  }
}

/** The estimate that a claim names, by the claim's id. */
export async function claim(id: string, {interval = false} = {}): Promise<HTMLElement> {
  try {
    const found = (await fetchClaims()).find((one) => one.id === id);
    if (!found) throw new InputError(`No claim has the id ${quoted(id)}.`);
    return estimate(found.entry, found.measure, found.by, {...found.view, interval});
  } catch (error) {
    return problem(error);
  }
}
