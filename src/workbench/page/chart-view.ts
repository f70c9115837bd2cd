import {html} from "htl";
import {drawChart} from "../../charts/chart.js";
import {LINKED} from "../../charts/marks.js";
import type {Wording} from "../../charts/wording.js";
import type {Estimate} from "../../study/estimate.js";
import type {Chart} from "../../study/figure.js";
import {drawSoon} from "./draw-queue.js";

const STEPS: Record<string, number> = {ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1};

/** A chart that follows its container's width. It is one stop for the Tab key; the arrows move between its marks. */
export class ChartView {
  readonly element =
    html`<div class="chart" aria-busy="true" onkeydown=${(event: KeyboardEvent) => this.onKey(event)}>`;
  private content?: {estimates: Estimate[]; wording: Wording};
  private width = 0;

  constructor(
    private readonly chart: Chart,
    private readonly title: string,
  ) {
    new ResizeObserver(([{contentRect}]) => {
      const width = Math.floor(contentRect.width);
      if (width === 0 || width === this.width) return;
      this.width = width;
      drawSoon(this.element, () => this.draw());
    }).observe(this.element);
  }

  show(estimates: Estimate[], wording: Wording): void {
    this.content = {estimates, wording};
    this.element.ariaBusy = "true";
    if (this.width > 0) drawSoon(this.element, () => this.draw());
  }

  private draw(): void {
    if (!this.content) return;
    const svg = drawChart(this.chart, this.content.estimates, {width: this.width, wording: this.content.wording});
    svg.setAttribute("role", "group");
    svg.setAttribute("aria-label", `${this.title}. Arrow keys move between marks; Enter shows the rows.`);
    svg.querySelectorAll<SVGElement>(LINKED).forEach((mark, index) => {
      mark.tabIndex = index === 0 ? 0 : -1;
      // Speech control finds a button by the words on it.
      if (mark.textContent) mark.setAttribute("aria-label", `${mark.textContent}: ${mark.getAttribute("aria-label")}`);
    });
    this.element.replaceChildren(svg);
    this.element.style.containIntrinsicBlockSize = `${svg.getAttribute("height")}px`;
    this.element.ariaBusy = "false";
  }

  private onKey(event: KeyboardEvent): void {
    const marks = [...this.element.querySelectorAll<SVGElement>(LINKED)];
    const place = marks.indexOf(event.target as SVGElement);
    const next = marks[place + STEPS[event.key]];
    if (event.key === "Enter" || event.key === " ")
      marks[place].dispatchEvent(new MouseEvent("click", {bubbles: true}));
    else if (next) {
      [marks[place].tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else return;
    event.preventDefault();
  }
}
