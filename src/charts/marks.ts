import type * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {Wording} from "./wording.js";

const estimates = new WeakMap<Element, Estimate>();

export const LINKED = "[data-estimate]";

/** Makes an element stand for an estimate: a page then gives it a tooltip and leads from it to the rows. */
export function link<Linked extends Element>(element: Linked, estimate: Estimate): Linked {
  estimates.set(element, estimate);
  element.setAttribute("data-estimate", "");
  return element;
}

export function linkedEstimate(target: EventTarget | null): Estimate | undefined {
  const element = (target as Element | null)?.closest?.(LINKED);
  return element ? estimates.get(element) : undefined;
}

/** Options for a Plot mark that draws one element for each of `drawn`, in the same order as its data. */
export function linkedTo(drawn: readonly Estimate[], wording: Wording): {render: Plot.RenderFunction} {
  return {
    render(index, scales, values, dimensions, context, next) {
      const group = next?.(index, scales, values, dimensions, context) as SVGElement;
      [...group.children].forEach((element, place) => {
        const estimate = drawn[index[place]];
        link(element, estimate).setAttribute("role", "button");
        element.setAttribute("aria-label", wording.describe(estimate));
      });
      return group;
    },
  };
}
