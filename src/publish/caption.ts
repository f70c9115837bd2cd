import type {Wording} from "../charts/wording.js";
import type {Analysis} from "../engine/engine.js";
import type {Estimate} from "../study/estimate.js";
import type {Figure} from "../study/figure.js";
import {formatCount, plural} from "../study/format.js";

const list = new Intl.ListFormat("en-GB");

/** "n = 120 to 150 items." */
export function countsOf(estimates: readonly Estimate[], wording: Wording): string {
  const drawn = estimates.some(({n}) => n > 0) ? estimates.filter(({n}) => n > 0) : estimates;
  const counts = [...new Set(drawn.map((one) => wording.measureOf(one).counts))].map((unit) => {
    const sizes = drawn.filter((one) => wording.measureOf(one).counts === unit).map(({n}) => n);
    const range = new Set([Math.min(...sizes), Math.max(...sizes)]);
    return `${[...range].map(formatCount).join(" to ")} ${unit}`;
  });
  return `n = ${list.format(counts)}.`;
}

/** How to read a figure, then its n, its resampling unit and what was left out. */
export function captionOf(
  figure: Pick<Figure, "caption">,
  drawn: Estimate[],
  {settings, excluded}: Analysis,
  wording: Wording,
): string {
  const withInterval = drawn.filter(({lo}) => lo !== null);
  const units = new Set(withInterval.flatMap((one) => wording.measureOf(one).resamples ?? []));
  const stated = new Set(withInterval.flatMap(({detail}) => (detail?.interval ? String(detail.interval) : [])));
  const method =
    stated.size > 0
      ? `: ${[...stated].join("; ")}`
      : ` from ${plural(settings.resamples, "resample")} of ${[...units].join(", or of ")}`;
  const leftOut = excluded.map(({table, reason, count}) => `${formatCount(count)} in ${table} (${reason})`);
  const total = excluded.reduce((sum, {count}) => sum + count, 0);
  return [
    figure.caption,
    countsOf(drawn, wording),
    withInterval.length > 0 && `95% intervals${stated.size + units.size > 0 ? method : ""}.`,
    leftOut.length === 0 && "No rows are left out.",
    leftOut.length > 2 &&
      `${plural(total, "row")} left out, for ${leftOut.length} reasons (see “Rows” on the study's page).`,
    leftOut.length > 0 && leftOut.length <= 2 && `Rows left out: ${list.format(leftOut)}.`,
    ...new Set(drawn.flatMap(({note}) => (note ? `Note: ${note}.` : []))),
  ]
    .filter(Boolean)
    .join(" ");
}
