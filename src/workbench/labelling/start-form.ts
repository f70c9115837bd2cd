import {html} from "htl";
import {type Design, outcomeLabel} from "../../analysis/design.js";
import {columnWords} from "../../study/format.js";
import type {Owner} from "./label-store.js";

const REMEMBERED = "recount labeller";
/** Authors share a seed, so that two of them read the same replies. A reviewer's is one that the authors could not foresee. */
const AUTHORS_SEED = "1";

type Choices = Partial<Record<keyof Owner | "seed", string>>;

/** A browser that keeps nothing only asks again. */
function remembered(update?: Choices): Choices {
  try {
    if (update) localStorage.setItem(REMEMBERED, JSON.stringify(update));
    return JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}");
  } catch {
    return {};
  }
}

/** Asks who is labelling, and what. */
export function startForm(
  design: Design,
  outcomes: readonly string[],
  start: (owner: Owner, seed: string) => void,
): HTMLElement {
  const last = remembered();
  const seed = html<HTMLInputElement>`<input name="seed" required pattern="[A-Za-z0-9]+" size="8" value=${last.seed ?? ""}>`;
  const role = (name: Owner["labeller_role"], words: string): Node => {
    const fresh = name === "author" ? AUTHORS_SEED : String(1000 + Math.floor(9000 * Math.random()));
    const choose = (): void => {
      seed.value = last.labeller_role === name ? (last.seed ?? fresh) : fresh;
    };
    return html`<label><input type="radio" name="labeller_role" value=${name} required checked=${last.labeller_role === name}
      onchange=${choose}> ${words}</label>`;
  };
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const choices: Choices = Object.fromEntries(
      Array.from(new FormData(form), ([name, value]) => [name, String(value).trim()]),
    );
    remembered(choices);
    const {seed, ...owner} = choices;
    start(owner as Owner, seed as string);
  };
  const form = html<HTMLFormElement>`<form class="start" onsubmit=${submit}>
    <p>You will read replies one at a time, drawn at random from each ${design.factors.map(columnWords).join(" and ")} in turn. You are not told where
      a reply came from, or what the judge said of it.</p>
    <fieldset><legend>You are</legend>
      ${role("author", "An author. Your labels can correct the study's numbers.")}
      ${role("reviewer", "A reviewer or a reader. Your labels are marked as yours, and never count as the authors'.")}
    </fieldset>
    <label><strong>Your name or initials</strong><input name="labeller" required pattern=".*[^ ].*" maxlength="60" autofocus value=${last.labeller ?? ""}>
      <small>It tells your labels from another person's. It goes into the file that you save, and never onto a site.</small></label>
    <label hidden=${outcomes.length === 1}><strong>Outcome</strong><select name="outcome">${outcomes.map(
      (name) => html`<option value=${name} selected=${name === last.outcome}>${outcomeLabel(design, name)}</option>`,
    )}</select></label>
    <label><strong>Seed</strong>${seed}<small>It decides the sample. Two people with one seed read the same replies.</small></label>
    <button class="primary">Start</button>
  </form>`;
  return form;
}
