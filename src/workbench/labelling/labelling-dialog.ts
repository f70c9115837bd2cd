import {html} from "htl";
import {type Design, outcomeLabel} from "../../analysis/design.js";
import {ENOUGH_LABELS} from "../../analysis/judge/labels-needed.js";
import type {Drawn} from "../../analysis/judge/sample.js";
import {formatCount, plural} from "../../study/format.js";
import {showDialog} from "../page/dialog.js";
import {problemView} from "../page/message.js";
import {saveFile} from "../page/save-file.js";
import type {Session} from "../session.js";
import {Labelling} from "./labelling.js";
import {ownResults} from "./own-results.js";
import {replyView} from "./reply-view.js";
import {startForm} from "./start-form.js";

/** Enough for a reviewer to see a judge that is badly wrong. */
const REVIEWERS_GOAL = 30;

/** Shows one reply at a time, and takes its label from a key or a button. */
class LabellingView {
  readonly element = html`<div tabindex="-1"><p role="status">Drawing the sample…</p></div>`;
  private reply?: Drawn;
  private showsResults = false;
  /** Counts redraws, so that a slow one does not replace a later one. */
  private turn = 0;

  constructor(
    private readonly session: Session,
    private readonly labelling: Labelling,
  ) {}

  async open(dialog: HTMLDialogElement): Promise<void> {
    const closing = new AbortController();
    dialog.addEventListener("close", () => closing.abort());
    // On the document, since the button that has the focus is replaced with each reply.
    document.addEventListener("keydown", (event) => this.onKey(event), {signal: closing.signal});
    try {
      await this.labelling.start();
    } catch (error) {
      return this.element.replaceChildren(problemView(error));
    }
    this.labelling.store.watch(() => this.redraw(), closing.signal);
    await this.redraw();
  }

  /** `change` runs first. Until the next reply is on the screen, no key can label anything. */
  private async redraw(change?: () => void): Promise<void> {
    change?.();
    const turn = ++this.turn;
    this.reply = undefined;
    this.element.inert = true;
    try {
      const reply = await this.labelling.next();
      if (turn !== this.turn) return;
      this.reply = reply;
      this.draw();
    } catch (error) {
      this.element.replaceChildren(
        problemView(error),
        this.button("Try again", "", () => {}),
        this.saveButton(),
      );
    }
    this.element.inert = false;
    (this.element.querySelector("input") ?? this.element).focus({preventScroll: true});
  }

  private draw(): void {
    const {labelling, reply, session} = this;
    const {labels, owner, judged, store, strays, shown} = labelling;
    const count = labels.filter(({label_value}) => label_value !== null).length;
    const isAuthor = owner.labeller_role === "author";
    const goal = Math.min(judged.rows, isAuthor ? ENOUGH_LABELS * judged.cells : REVIEWERS_GOAL);
    const skipped = labels.length > count ? `, ${formatCount(labels.length - count)} skipped` : "";
    const aim = isAuthor ? `at least ${ENOUGH_LABELS} for each cell of the design` : "enough for a first look";
    const progress =
      count < goal
        ? `${formatCount(count)} of ${formatCount(goal)} labelled${skipped}`
        : `${formatCount(count)} labelled${skipped}. That is ${aim}, and more would narrow the intervals`;
    const showsResults = count > 0 && (this.showsResults || !reply);
    const toggle = (): void => {
      this.showsResults = !showsResults;
    };
    const body = showsResults
      ? ownResults(session, labelling)
      : reply
        ? html.fragment`<div class="reading" tabindex="0" role="group" aria-label="The reply">${replyView(reply.trial, shown)}</div>${this.answers(reply)}`
        : html`<p>No reply is left.</p>`;
    this.element.replaceChildren(html.fragment`
      <p class="progress"><span class="badge">${owner.labeller}, ${owner.labeller_role}</span> <span role="status">${progress}.</span></p>
      <progress max=${goal} value=${count} aria-label="Labelled"></progress>
      ${store.problem ? problemView(store.problem) : null}
      ${body}
      <div class="actions">
        ${labels.length > 0 && !showsResults ? this.button("Undo", "u", () => labelling.undo()) : null}
        ${labels.length > 0 && !reply && showsResults ? this.button("Undo the last label", "u", () => labelling.undo()) : null}
        ${count > 0 && reply ? this.button(showsResults ? "Go on labelling" : "See how the judge does", "", toggle, count >= goal) : null}
        ${labels.length > 0 ? this.saveButton() : null}
      </div>
      <p class="muted" hidden=${!isAuthor || labels.length === 0}>To correct the study's numbers, put the file beside recount.yaml and add
        <code>labels: labels-*.csv</code> to the study's <code>sources</code>.</p>
      <p class="muted" hidden=${strays === 0}>This browser also holds ${plural(strays, "label")} of yours for other data, or for text
        that has since changed. They are not counted or saved here.</p>`);
  }

  private answers(reply: Drawn): Node {
    const {design, owner, judged} = this.labelling;
    const {range, labelling} = design.outcomes[owner.outcome];
    const name = outcomeLabel(design, owner.outcome);
    const question =
      labelling?.question ??
      (judged.isYesNo ? `Does “${name}” apply to this reply?` : `How would you score this reply for “${name}”?`);
    const give = (value: number | null) => (): void => this.labelling.label(reply, value);
    const [least, most] = range ?? [-Infinity, Infinity];
    let choices: Node[];
    if (judged.isYesNo) choices = [this.button("Yes", "y", give(1), true), this.button("No", "n", give(0), true)];
    else if (Number.isInteger(least) && least >= 0 && most <= 10 && most - least > 1 && most - least < 10) {
      const scores = Array.from({length: most - least + 1}, (_, at) => least + at);
      choices = scores.map((score) => this.button(String(score), String(score % 10), give(score), true));
    } else {
      const input = html<HTMLInputElement>`<input type="number" step="any" required min=${range?.[0]} max=${range?.[1]} aria-label="Your score">`;
      const submit = (event: SubmitEvent): void => {
        event.preventDefault();
        void this.redraw(give(input.valueAsNumber));
      };
      choices = [
        html`<form onsubmit=${submit}>${input} <button class="primary">Label <kbd>Enter</kbd></button></form>`,
      ];
    }
    return html`<div class="answers"><strong>${question}</strong>${choices}${this.button("Skip", "s", give(null))}</div>`;
  }

  private button(words: string, key: string, change: () => void, isPrimary = false): HTMLElement {
    const hint = key && key !== words ? html` <kbd aria-hidden="true">${key.toUpperCase()}</kbd>` : null;
    return html`<button type="button" class=${isPrimary ? "primary" : null} aria-keyshortcuts=${key || null}
      onclick=${() => this.redraw(change)}>${words}${hint}</button>`;
  }

  private saveButton(): HTMLElement {
    const {outcome, labeller, labeller_role} = this.labelling.owner;
    const name = `${labeller_role === "reviewer" ? "reviewer-" : ""}labels-${outcome}-${labeller.replace(/[^\p{L}\p{N}]+/gu, "_")}.csv`;
    return html`<button type="button" onclick=${() => saveFile(name, this.labelling.toCsv())}>Save to a file</button>`;
  }

  /** A key that is held down would label replies that nobody had read. */
  private onKey(event: KeyboardEvent): void {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || this.element.inert) return;
    const buttons = [...this.element.querySelectorAll("button")];
    const pressed = buttons.find((button) => button.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
    if (!pressed) return;
    event.preventDefault();
    pressed.click();
  }
}

export function openLabelling(session: Session, outcomes: readonly string[]): void {
  const form = startForm(session.study.design as Design, outcomes, (owner, seed) => {
    const view = new LabellingView(session, new Labelling(session, owner, seed));
    form.replaceWith(view.element);
    void view.open(dialog);
  });
  const dialog = showDialog("labelling", html.fragment`<h2 id="labelling-title">Check the judge</h2>${form}`);
}
