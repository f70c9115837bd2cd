import {svg} from "htl";
import {NEGATIVE, POSITIVE} from "../../../charts/palette.js";
import type {FactInFull} from "../analysis/one-fact.js";

const SIZE = 280;
const [ORBIT, CENTRE_RADIUS] = [108, 34];

/** From orange, never right, through grey to blue, always right. */
export function accuracyColour(share: number): string {
  if (Number.isNaN(share)) return "var(--rule)";
  const end = share < 0.5 ? NEGATIVE : POSITIVE;
  return `color-mix(in oklab, ${end} ${Math.round(200 * Math.abs(share - 0.5))}%, #8b8f96)`;
}

/** How many replies are right, and how many could be read. */
export function rightOf(replies: readonly {isRight: boolean | null}[]): {right: number; read: number; share: number} {
  const read = replies.filter(({isRight}) => isRight !== null).length;
  const right = replies.filter(({isRight}) => isRight).length;
  return {right, read, share: right / read};
}

/** The fact in the middle and its neighbours around it, each coloured by how often it is answered rightly. */
export function neighbourhood({neighbours}: FactInFull, pCorrect: number): SVGElement {
  const radius = Math.min(21, (0.85 * Math.PI * ORBIT) / neighbours.length);
  const percent = (share: number): string => (Number.isNaN(share) ? "–" : `${Math.round(100 * share)}%`);
  const node = (x: number, y: number, r: number, share: number, name: string, title: string): SVGElement =>
    svg`<g transform="translate(${x},${y})">
      <title>${title}</title>
      <circle r=${r} fill="var(--theme-background)" />
      <circle r=${r} fill-opacity="0.4" stroke-width="2.5" style=${{fill: accuracyColour(share), stroke: accuracyColour(share)}} />
      <text y="-2" font-weight="700">${name}</text><text y="11">${percent(share)}</text>
    </g>`;
  const places = neighbours.map((_, index) => {
    const angle = (2 * Math.PI * index) / neighbours.length;
    return [ORBIT * Math.sin(angle), -ORBIT * Math.cos(angle)];
  });
  return svg`<svg class="neighbourhood" viewBox="${-SIZE / 2} ${-SIZE / 2} ${SIZE} ${SIZE}" width=${SIZE} height=${SIZE}
    role="img" aria-label="The fact and its neighbours, coloured by accuracy. The list beside it has the same numbers."
    text-anchor="middle" font-size="11" fill="currentColor">
    ${places.map(([x, y]) => svg`<line x2=${x} y2=${y} stroke="currentColor" stroke-opacity="0.25" />`)}
    ${neighbours.map(({neighbour, question, replies}, index) =>
      node(places[index][0], places[index][1], radius, rightOf(replies).share, String(neighbour), question),
    )}
    ${node(0, 0, CENTRE_RADIUS, pCorrect, "Fact", "The fact's own question")}
  </svg>`;
}
