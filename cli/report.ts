import {stripVTControlCharacters} from "node:util";
import type {Results} from "../src/publish/manifest.js";
import {summaryFigures} from "../src/publish/summary.js";
import {type Estimate, measureOf, remarksOn, select} from "../src/study/estimate.js";
import {type Figure, findingOf} from "../src/study/figure.js";
import {formatCount, formatInterval, formatP, formatValue} from "../src/study/format.js";
import {sentenceText} from "../src/study/sentence.js";
import type {Study} from "../src/study/study.js";

const MOST_CONTRASTS = 60;

/** The findings, the main table, the main tests, and what was left out. A check, or `isWhole`, has every estimate by measure instead. */
export function report(
  study: Study,
  {entry, analysis}: Results,
  {check, isWhole = check !== undefined}: {check?: Figure; isWhole?: boolean} = {},
): string {
  const {estimates, excluded, settings} = analysis;
  const summary = check ? [] : summaryFigures(study, entry, analysis).map((id) => study.figures[id]);
  const findings = (check ? [check] : [...new Set([...summary, ...Object.values(study.figures)])]).flatMap((figure) => {
    const finding = findingOf(figure, estimates, settings);
    return finding ? `- ${sentenceText(finding, study.measures)}` : [];
  });
  const contrasts = summary.slice(1).flatMap(({shows}) => select(estimates, shows).filter(({q}) => q !== undefined));
  const shown = isWhole
    ? estimates
    : [...new Set([...select(estimates, summary[0].shows), ...(contrasts.length <= MOST_CONTRASTS ? contrasts : [])])];
  const tables = Object.entries(study.measures).flatMap(([measure, {label}]) => {
    const own = select(shown, {measure});
    return own.length > 0 ? `${label} (${measure})\n${table(study, own)}` : [];
  });
  if (shown.length < estimates.length) {
    tables.push(
      `These are ${formatCount(shown.length)} of ${formatCount(estimates.length)} estimates. Add --all to print the rest.`,
    );
  }
  const rows = [
    ...entry.tables.map(({name, read}) => `${name}: ${formatCount(read)} rows read`),
    ...excluded.map(({table, reason, count}) => `${table}: ${formatCount(count)} left out, ${reason}`),
  ];
  const heading = `${entry.title}: ${entry.origin.kind} data, ${entry.preset} preset`;
  return stripVTControlCharacters([heading, findings.join("\n"), ...tables, rows.join("\n")].join("\n\n"));
}

function table(study: Study, estimates: Estimate[]): string {
  const measure = study.measures[estimates[0].measure];
  const keys = [...new Set(estimates.flatMap(({by}) => Object.keys(by)))];
  const rows = [
    [...keys, "value", measure.interval ?? "95% interval", "n", ""],
    ...estimates.map((one) => [
      ...keys.map((key) => one.by[key] ?? ""),
      formatValue(one.value, measureOf(study.measures, one)),
      formatInterval(one, measureOf(study.measures, one)),
      formatCount(one.n),
      [formatP(one), one.reason, remarksOn(one)].filter(Boolean).join("; "),
    ]),
  ];
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  const isNumeric = (column: number): boolean => column >= keys.length && column < keys.length + 3;
  const pad = (cell: string, column: number): string => cell[isNumeric(column) ? "padStart" : "padEnd"](widths[column]);
  return rows.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}
