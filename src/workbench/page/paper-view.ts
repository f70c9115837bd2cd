import {html} from "htl";
import {type Block, passagesOf, type Run, type Table, textOf} from "../../publish/paper/manuscript.js";
import {groupBy} from "../../study/group.js";
import type {Mark} from "../browser/paper-check.js";
import {menu} from "./menu.js";

type Draw = (runs: readonly Run[]) => Node[];

/** A heading, a paragraph or a table of the manuscript, with any verdicts on its numbers. */
export function blockView(block: Block, marks: readonly Mark[] = []): HTMLElement {
  const passages: (readonly Run[])[] = passagesOf(block);
  const numbers = groupBy(marks, ({passage}) => passages[passage]);
  const draw: Draw = (runs) => passageView(runs, numbers.get(runs) ?? []);
  if (block.kind === "table") return tableView(block, draw);
  if (block.kind !== "heading")
    return html`<p class=${block.kind === "caption" ? "caption" : null}>${draw(block.runs)}</p>`;
  const heading = html`<div role="heading" aria-level=${Math.max(2, block.level)} data-level=${block.level}>`;
  heading.append(...draw(block.runs));
  return heading;
}

function tableView({caption, rows, notes}: Table, draw: Draw): HTMLElement {
  const rowView = ({cells, isRuled}: Table["rows"][0], index: number): HTMLElement =>
    html`<tr class=${isRuled && index > 0 ? "ruled" : null}>${cells.map(({runs, span}) =>
      index === 0 && runs.length > 0
        ? html`<th colspan=${span}>${draw(runs)}</th>`
        : html`<td colspan=${span}>${draw(runs)}</td>`,
    )}</tr>`;
  return html`<figure>
    ${caption.length > 0 ? html`<figcaption class="caption">${draw(caption)}</figcaption>` : null}
    <div class="scroll" tabindex="0" role="group" aria-label=${textOf(caption).slice(0, 80) || "Table"}>
      <table><tbody>${rows.map(rowView)}</tbody></table>
    </div>
    ${notes.length > 0 ? html`<p class="caption">${draw(notes)}</p>` : null}
  </figure>`;
}

/** A number may start in one run and end in another, as a bold value with a plain % does. */
function passageView(runs: readonly Run[], numbers: readonly Mark[]): Node[] {
  let [index, offset, taken] = [0, 0, 0];
  const upTo = (end: number): Node[] => {
    const nodes: Node[] = [];
    while (index < runs.length && offset < end) {
      const text = runs[index].text.slice(taken, taken + end - offset);
      nodes.push(styled(text, runs[index]));
      [offset, taken] = [offset + text.length, taken + text.length];
      if (taken === runs[index].text.length) [index, taken] = [index + 1, 0];
    }
    return nodes;
  };
  const marked = numbers.flatMap((one) => [...upTo(one.start), numberView(one, upTo(one.end))]);
  return [...marked, ...upTo(Infinity)];
}

function styled(text: string, {isBold, isItalic, shift}: Run): Node {
  return [isBold && "b", isItalic && "i", shift].reduce<Node>((inner, tag) => {
    if (!tag) return inner;
    const element = document.createElement(tag);
    element.append(inner);
    return element;
  }, new Text(text));
}

/** A paper may have thousands of numbers, so each gets its menu only when it is chosen. */
function numberView(mark: Mark, printed: Node[]): HTMLElement {
  const {verdict, found, text} = mark;
  const name = `${text || "No star"}: ${verdict}`;
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "printed",
    ariaLabel: name,
  });
  button.dataset.verdict = verdict;
  button.append(...printed, verdict === "wrong" ? html`<small>${found}</small>` : "");
  const addMenu = (): void => {
    const place = new Text();
    button.before(place);
    place.replaceWith(menu(button, name, () => detailsOf(mark)));
    button.focus();
  };
  button.addEventListener("click", addMenu, {once: true});
  return button;
}

function detailsOf({verdict, lines, estimate}: Mark): Node {
  const said = lines.length > 0 ? lines : ["Nothing near this number names one of the project's estimates."];
  const ways =
    estimate &&
    html.fragment`<p><strong>${estimate.value}</strong> <span class="muted">${estimate.support}</span></p>
      <p class="ways"><a href="./${estimate.figure}">See its figure</a> <a href="./${estimate.rows}">Read its rows</a></p>`;
  return html`<div class="printed-details">
    <p><span class="printed" data-verdict=${verdict}>${verdict}</span></p>${said.map((line) => html`<p>${line}</p>`)}${ways}
  </div>`;
}
