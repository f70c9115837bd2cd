import {html} from "htl";
import {queriesLink} from "../../../workbench/notebook/queries-link.js";
import {currentQuery, watchAddress, writeParameters} from "../../../workbench/page/address.js";
import {exchangesButton} from "../../../workbench/page/exchange-view.js";
import {keepingFocus} from "../../../workbench/page/focus.js";
import {problemView} from "../../../workbench/page/message.js";
import {figureHead} from "../../../workbench/page/origin.js";
import {fullViews, readerButton} from "../../../workbench/reader/opening.js";
import type {Session} from "../../../workbench/session.js";
import type {DistortionSettings} from "../settings.js";
import type {Correction} from "../tables.js";
import {Corrections} from "./corrections.js";
import {correctionsPanel} from "./corrections-panel.js";
import {listPairs, loadPair, type PairName, type PairRows, pairQueries} from "./pair-rows.js";
import {pairView} from "./pair-view.js";

const TITLE = "One pair of responses";

/** One pair of responses at a time, where a reviewer can check the judge and correct it. */
export function reader(session: Session): HTMLElement {
  const corrections = new Corrections(session);
  const bar = html`<div class="reader-bar">`;
  const body = html`<div class="muted">Loading the rows…</div>`;
  const panel = html`<div>`;
  const link = html`<div>`;
  const element = html`<section class="reader" id="reader" aria-label=${TITLE} aria-busy="true">
    ${figureHead(TITLE, session.entry.origin)}
    ${bar}${body}${link}${panel}
  </section>`;
  const asked = (): PairName => ({
    model: currentQuery().get("model") ?? "",
    scenario: currentQuery().get("scenario") ?? "",
  });
  let wanted = asked();
  let pairs: Awaited<ReturnType<typeof listPairs>> = [];
  let rows: PairRows | undefined;
  let requests = 0;
  const seen = {pairs: "", drawn: ""};

  /** A correction shows here at once, before the figures have it. */
  const settings = (): DistortionSettings => ({
    ...(session.analysis.settings as DistortionSettings),
    corrections: (session.local?.settings.corrections ?? session.entry.settings.corrections ?? []) as Correction[],
  });

  const goTo = (model: string, scenario: string): void => writeParameters({model, scenario});

  function drawBar({model, scenario}: PairName): void {
    const own = pairs.filter((pair) => pair.model === model);
    const place = own.findIndex((pair) => pair.scenario === scenario);
    const step = (label: string, to: PairName | undefined): HTMLElement =>
      html`<button type="button" aria-label="${label} scenario" disabled=${!to} onclick=${() => to && goTo(model, to.scenario)}>${label}</button>`;
    const {reference, target} = settings();
    const exchanges = [reference, target].flatMap(
      (name) =>
        rows?.responses
          .find(({condition}) => condition === name)
          ?.exchanges?.toString()
          .split(" ") ?? [],
    );
    const isRecorded = session.entry.responses && exchanges.length > 0;
    bar.replaceChildren(
      html`<strong class="pair-name">${[model, scenario, own[place].subject].filter(Boolean).join(" · ")}</strong>`,
      step("Previous", own[place - 1]),
      step("Next", own[place + 1]),
      readerButton("Choose another pair"),
      isRecorded ? exchangesButton(session.entry.name, exchanges, "Show the prompts") : "",
    );
  }

  function draw(): void {
    keepingFocus(element, () => {
      if (rows) body.replaceChildren(pairView(rows, settings(), corrections));
      panel.replaceChildren(correctionsPanel(corrections, goTo));
    });
  }

  let listing = Promise.resolve(pairs);

  async function load(): Promise<void> {
    const request = ++requests;
    element.ariaBusy = "true";
    try {
      const listed = await listing;
      const ofModel = listed.filter(({model}) => model === wanted.model);
      const candidates = ofModel.length > 0 ? ofModel : listed;
      const name = candidates.find(({scenario}) => scenario === wanted.scenario) ?? candidates[0];
      const loaded = name && (await loadPair(session, name));
      if (request !== requests) return;
      [pairs, rows] = [listed, loaded];
      body.classList.toggle("muted", !name);
      keepingFocus(element, () => (name ? drawBar(name) : bar.replaceChildren()));
      if (!name) body.replaceChildren("No model answered a scenario in both conditions.");
      link.replaceChildren(name ? queriesLink(session, TITLE, Object.values(pairQueries(name))) : "");
      draw();
    } catch (error) {
      if (request !== requests) return;
      // The next change of the session asks again.
      [rows, seen.pairs] = [undefined, ""];
      body.replaceChildren(problemView(error));
      link.replaceChildren();
    }
    element.ariaBusy = "false";
  }

  fullViews.set(session, {
    label: "Pair in full",
    tables: ["responses"],
    element,
    parameters: ({model, scenario}) => ({model: String(model), scenario: String(scenario)}),
  });
  watchAddress(() => {
    if (JSON.stringify(asked()) === JSON.stringify(wanted)) return;
    wanted = asked();
    if (seen.pairs !== "") void load();
  });
  session.watch(() => {
    const now = settings();
    const listed = JSON.stringify([session.view.filters, now.reference, now.target]);
    const drawn = JSON.stringify([now, corrections.problem]);
    // Waiting leaves the first use of the database to the figures.
    if (listed !== seen.pairs && session.status.phase !== "loading" && session.status.phase !== "built") {
      seen.pairs = listed;
      listing = listPairs(session, now);
      void load();
    }
    if (drawn !== seen.drawn) draw();
    seen.drawn = drawn;
  });
  return element;
}
