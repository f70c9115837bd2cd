import {addressOf, type Estimate} from "../study/estimate.js";
import {resolveSettings} from "../study/settings.js";
import type {Study} from "../study/study.js";
import {passes, type View} from "../study/view.js";
import {isInputError} from "../tables/input-error.js";
import type {Analysis, Options} from "./engine.js";
import type {Entry} from "./entry.js";
import type {Part} from "./job-runner.js";

/** Asks for one estimate under other choices, with the stages that compute it. */
export interface Curve {
  curve: Pick<Estimate, "measure" | "by">;
  stages: readonly string[];
}

interface CurveRequest extends Curve {
  study: Study;
  entry: Entry;
  levels: Record<string, string[]>;
  view: View;
}

interface Specification {
  change: string;
  specification: string;
  view: View;
  /** A setting that need not apply to this estimate, such as filling in outcomes where none is missing. */
  mayNotApply?: boolean;
}

export const UNCHANGED = "As shown";
/** A filter with more values than this is not tried: no one of them is likely to matter, and each takes a run. */
export const MOST_LEFT_OUT = 200;
/** Past twice this many values of one filter, only the most extreme at each end are kept. */
export const EXTREMES = 6;

/** Each setting that the presets disagree on, switched alone, and then all at once. */
function otherSettings({study, entry, view}: CurveRequest): Specification[] {
  const now = resolveSettings(study, view.preset ?? entry.preset, entry.settings, view.settings ?? {});
  const terms = study.terms(now);
  const recommended = resolveSettings(study, "recommended");
  const changed = (settings: View["settings"]): View => ({...view, settings: {...view.settings, ...settings}});
  const differs = (setting: string, value: unknown): boolean => JSON.stringify(value) !== JSON.stringify(now[setting]);
  const switched = ([setting, other]: [string, unknown]): {setting: string; value: unknown; specification: string} => {
    const value = differs(setting, other) ? other : recommended[setting];
    const title = study.settings.shape[setting].meta()?.title ?? setting;
    return {setting, value, specification: `${title}: ${terms[setting]?.[String(value)] ?? value ?? "none"}`};
  };
  const switches = Object.entries(study.asPublished).map(switched);
  const alternatives = (study.alternatives ?? []).flatMap((change) => Object.entries(change).map(switched));
  const all = Object.fromEntries(switches.map(({setting, value}) => [setting, value]));
  return [
    ...[...switches, ...alternatives].map(({setting, value, specification}, index) => ({
      specification,
      mayNotApply: index >= switches.length,
      view: changed({[setting]: value}),
    })),
    ...(switches.length > 1 ? [{specification: "All of these settings switched", view: changed(all)}] : []),
  ].map((one) => ({...one, change: "Another setting"}));
}

function leavingOneOut({study, levels, view, curve}: CurveRequest): Specification[] {
  return (study.leaveOut ?? ["model", "dataset", "domain"]).flatMap((column) => {
    const kept = (levels[column] ?? []).filter((level) => passes(view.filters?.[column], level));
    // An estimate of one model does not depend on the others.
    if (kept.length < 2 || kept.length > MOST_LEFT_OUT || kept.includes(curve.by[column])) return [];
    return kept.map((level) => {
      const without = levels[column].filter((other) => other === level || !kept.includes(other));
      const filters = {...view.filters, [column]: {without}};
      return {
        change: `One ${column} left out`,
        specification: `Without ${level.toLowerCase().includes(column) ? "" : `${column} `}${level}`,
        view: {...view, filters},
      };
    });
  });
}

/** Lowest first, and each kind of change cut down to its extremes. */
function arranged(points: Estimate[]): Estimate[] {
  const sorted = points.toSorted((a, b) => (a.value ?? -Number.MAX_VALUE) - (b.value ?? -Number.MAX_VALUE));
  return sorted.filter((point) => {
    const alike = sorted.filter(({by}) => by.change === point.by.change);
    return Math.min(alike.indexOf(point), alike.length - 1 - alike.indexOf(point)) < EXTREMES;
  });
}

/** Each point has the estimate's keys and two more, `change` and `specification`. Its detail holds its view as JSON. */
export async function specificationCurve(
  request: CurveRequest,
  analyse: (view: View, part: Part) => Promise<Analysis>,
  onProgress: Options["onProgress"],
): Promise<Analysis> {
  const {curve, stages} = request;
  const shown = await analyse(request.view, {stages});
  const points: Estimate[] = [];
  const add = (
    {view, mayNotApply, ...keys}: Specification,
    estimates: Estimate[],
    reason = "these rows do not give it",
  ): void => {
    const absent = {...curve, value: null, lo: null, hi: null, n: 0, reason};
    const found: Estimate = estimates.find((one) => addressOf(one) === addressOf(curve)) ?? absent;
    // It would count as one more specification that agrees.
    if (mayNotApply && (["value", "lo", "hi"] as const).every((part) => found[part] === points[0][part])) return;
    points.push({...found, by: {...curve.by, ...keys}, detail: {...found.detail, view: JSON.stringify(view)}});
  };
  const soFar = (): Analysis => ({...shown, estimates: arranged(points)});
  add({change: UNCHANGED, specification: UNCHANGED, view: request.view}, shown.estimates);
  const others = [...otherSettings(request), ...leavingOneOut(request)];
  for (const [index, other] of others.entries()) {
    const pending = others.slice(index).map(({specification}) => specification);
    onProgress?.({done: (index + 1) / (others.length + 1), pending, soFar});
    try {
      add(other, (await analyse(other.view, {stages})).estimates);
    } catch (error) {
      if (!isInputError(error)) throw error;
      add(other, [], error.message);
    }
  }
  return soFar();
}
