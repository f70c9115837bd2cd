import {html} from "htl";
import {checkNamed, SPECIFICATIONS} from "../../engine/fragility.js";
import {describeView} from "../../publish/describe-view.js";
import {pagePath} from "../../publish/manifest.js";
import {queryFromView, viewFromQuery} from "../../publish/url-state.js";
import {addressOf, type Estimate} from "../../study/estimate.js";
import {once} from "../../study/once.js";
import {isDefaultView, type View} from "../../study/view.js";
import {InputError} from "../../tables/input-error.js";
import {SITE_ROOT} from "../browser/site.js";
import {readerButton} from "../reader/opening.js";
import {Session} from "../session.js";
import {parametersOf, writeParameters} from "./address.js";
import {copyClaimButton} from "./copy-claim.js";
import {followDialog} from "./dialog.js";
import {problemView} from "./message.js";
import {originBadge} from "./origin.js";
import {pageSession} from "./page-session.js";
import {rowsTable} from "./rows-table.js";

/**
 * The dialog of one number, which is drawn from the address alone. `rows` names the estimate. Where it is not one of the
 * page's own, `rows.study` names its entry, `rows.view` its view, and `rows.check` the fragility check that makes it.
 */

/** Spares a quoted session that was just clicked from being computed again. */
let clicked: {address: string; session: Session} | undefined;

/** A point of the specification curve is an ordinary estimate of another view, which its detail holds. */
function pointOf({local}: Session, {measure, by: {change, specification, ...by}, detail}: Estimate): [string, View] {
  const {settings = {}, ...view}: View = JSON.parse(String(detail?.view));
  const shared = Object.entries(settings).filter(([setting]) => !Object.hasOwn(local?.settings ?? {}, setting));
  return [addressOf({measure, by}), {...view, settings: Object.fromEntries(shared)}];
}

/** Opens an estimate's definition, the rows that it rests on and the SQL that selects them. */
export function showEvidence(session: Session, estimate: Estimate, check?: string): void {
  const isQuoted = session !== pageSession();
  const isPoint = check === SPECIFICATIONS;
  const ownView = isQuoted && !isDefaultView(session.view) ? session.view : undefined;
  const [rows, view] = isPoint ? pointOf(session, estimate) : [addressOf(estimate), ownView];
  // A check draws the usual estimates beside its own.
  const isUsual = ({value, lo, hi}: Estimate): boolean =>
    value === estimate.value && lo === estimate.lo && hi === estimate.hi;
  const needsCheck =
    check && !isPoint && !session.analysis.estimates.some((one) => isUsual(one) && addressOf(one) === rows);
  const values = {
    rows,
    ...(isQuoted && {"rows.study": session.entry.name}),
    ...(view && {"rows.view": String(queryFromView(view))}),
    ...(needsCheck && {"rows.check": check}),
  };
  const isDear = isQuoted && !isPoint && (view || needsCheck);
  clicked = isDear ? {address: String(new URLSearchParams(values)), session} : undefined;
  writeParameters(values, {clear: ["rows"]});
}

export const followEvidence = once(() => {
  followDialog({
    name: "evidence",
    subject: (query) => (query.has("rows") ? String(parametersOf("rows", query)) : null),
    fill(until) {
      const body = html`<div>${notice(html`<p role="status">Loading…</p>`)}</div>`;
      followSource(parametersOf("rows"), body, until).catch((error) =>
        body.replaceChildren(notice(problemView(error))),
      );
      return body;
    },
    dismiss: () => writeParameters({}, {clear: ["rows"]}),
  });
});

const notice = (content: Node): Node => html.fragment`<h2 id="evidence-title">The rows behind a number</h2>${content}`;

/** Draws the number again whenever the session that it comes from changes its view or its local settings. */
async function followSource(asked: URLSearchParams, body: HTMLElement, until: AbortSignal): Promise<void> {
  const kept = clicked?.address === String(asked) ? clicked.session : undefined;
  const [name, view] = [asked.get("rows.study"), kept ? null : asked.get("rows.view")];
  const source = kept ?? (name === null ? pageSession() : await Session.open(name));
  if (!source) throw new InputError("This address does not say which study the number is from.");
  let drawnUnder: AbortSignal | undefined;
  source.watch(async () => {
    if (drawnUnder === source.signal) return;
    drawnUnder = source.signal;
    const signal = AbortSignal.any([until, drawnUnder]);
    body.replaceChildren(notice(html`<p role="status">Recomputing in your browser…</p>`));
    try {
      const session = view === null ? source : source.under(viewFromQuery(source.study, new URLSearchParams(view)));
      if (session !== source) void session.show(session.view);
      const content = await evidenceView(session, asked, signal);
      if (!signal.aborted) body.replaceChildren(content);
    } catch (error) {
      if (!signal.aborted) body.replaceChildren(notice(problemView(error)));
    }
  }, until);
}

async function estimateIn(
  session: Session,
  address: string,
  check: string | undefined,
  signal: AbortSignal,
): Promise<Estimate> {
  const whole = await session.answered();
  const part = check === undefined ? undefined : checkNamed(session.study, check).part(whole);
  const {estimates} = part ? (session.checked.get(check as string) ?? (await session.analyse({part, signal}))) : whole;
  const found = estimates.find((one) => addressOf(one) === address);
  if (found) return found;
  throw new InputError("These filters and settings do not give the number that the address names.");
}

/** The reader shows the page's own rows, so a number from another study or view leads to that page. */
function readerLink(session: Session, number: string): HTMLElement | null {
  const label = "Search and read these rows";
  if (session === pageSession()) return html`<p>${readerButton(label, {number})}</p>`;
  if (session.entry.isDropped) return null;
  const query = queryFromView(session.view, new URLSearchParams({read: "", "read.number": number}));
  return html`<p><a href=${new URL(`${pagePath(session.entry)}.html?${query}`, SITE_ROOT).href}>${label}</a></p>`;
}

async function evidenceView(session: Session, asked: URLSearchParams, signal: AbortSignal): Promise<Node> {
  const check = asked.get("rows.check") ?? undefined;
  const estimate = await estimateIn(session, asked.get("rows") as string, check, signal);
  const {study, wording, analysis, entry} = session;
  const measure = wording.measureOf(estimate);
  const {interval: method, mark: _, ...detail} = estimate.detail ?? {};
  const usual = measure.resamples && `over ${measure.resamples}`;
  const facts = Object.entries({
    Definition: measure.formula,
    ...(asked.has("rows.view") && {"Computed under": describeView(session.view) || "the project's own settings"}),
    ...(estimate.lo !== null && {
      Interval: [measure.interval ?? "95%", method ?? (measure.interval ? "" : usual)].filter(Boolean).join(", "),
    }),
    ...detail,
  });
  return html.fragment`
    <h2 id="evidence-title">${measure.label}</h2>
    <p class="muted">${wording.keys(estimate)} ${originBadge(entry.origin)}</p>
    <p><strong class="value">${wording.valueAndInterval(estimate)}</strong> ${wording.support(estimate)}</p>
    <dl>${facts.map(([name, fact]) => html.fragment`<dt>${name.replaceAll("_", " ")}</dt><dd>${[fact].flat().join(", ")}</dd>`)}</dl>
    ${copyClaimButton(session, estimate)}
    ${check === undefined ? readerLink(session, addressOf(estimate)) : null}
    ${study.evidence(estimate, analysis.settings, analysis.estimates).map(
      ({title, sql}) => html`<section>
        <h3>${title}</h3>
        ${rowsTable(session, sql)}
        <details open><summary>SQL</summary><pre tabindex="0">${session.sql(sql)}</pre></details>
      </section>`,
    )}
  `;
}
