import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {DistributionChart} from "../study/figure.js";
import {valueScale} from "./axis.js";
import type {ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {NEGATIVE, NEUTRAL, POSITIVE} from "./palette.js";
import {drawRowPanels} from "./row-panels.js";

const TALLEST_BAR = 26;
/** A bin with few rows must still show, and take a click. */
const SHORTEST_BAR = 1.5;
const PLAIN_NUMBER = {label: "", unit: "number", digits: 2, formula: "", counts: ""} as const;

export function drawDistribution(
  chart: DistributionChart,
  estimates: Estimate[],
  context: ChartContext,
): SVGSVGElement {
  const {reference} = chart;
  const centreOf = ({by}: Estimate): number => Number(by[chart.bins]);
  const halfBin = (some: Estimate[]): number => {
    const centres = [...new Set(some.map(centreOf))].sort((a, b) => a - b);
    return centres.length > 1
      ? Math.min(...centres.slice(1).map((centre, index) => centre - centres[index])) / 2
      : 0.05;
  };
  const colourOf = (one: Estimate): string =>
    centreOf(one) === reference ? NEUTRAL : centreOf(one) < (reference ?? -Infinity) ? NEGATIVE : POSITIVE;
  return drawRowPanels(chart, estimates, context, {
    heightOf: () => TALLEST_BAR - 4,
    scale(scaled, own, length) {
      const half = halfBin(own);
      const edges = scaled.flatMap((one) => [centreOf(one) - half, centreOf(one) + half]);
      // With one bin there is no spacing to go by, and its bar must not fill the panel.
      const room = new Set(edges).size === 2 ? [edges[0] - 10 * half, edges[1] + 10 * half] : [];
      return valueScale([], PLAIN_NUMBER, length, [...edges, ...room, reference]);
    },
    marks(cells) {
      const bars = cells.flatMap(({estimates, y}) =>
        estimates.flatMap((one) => (one.value ? {one, base: y + TALLEST_BAR / 2} : [])),
      );
      const drawn = bars.map(({one}) => one);
      const half = halfBin(cells.flatMap(({estimates}) => estimates));
      const most = Math.max(...drawn.map(({value}) => value as number));
      return [
        reference === undefined ? null : Plot.ruleX([reference], {strokeOpacity: 0.3}),
        Plot.rect(bars, {
          x1: ({one}) => centreOf(one) - 0.88 * half,
          x2: ({one}) => centreOf(one) + 0.88 * half,
          y1: "base",
          y2: ({one, base}) => base - Math.max(SHORTEST_BAR, (TALLEST_BAR * one.value) / most),
          fill: {value: ({one}) => colourOf(one), scale: null},
          ...linkedTo(drawn, context.wording),
        }),
      ];
    },
  });
}
