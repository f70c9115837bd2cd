import {html} from "htl";
import type {Design} from "../../../analysis/design.js";
import type {Session} from "../../../workbench/session.js";
import type {CompareSettings} from "../settings.js";

const SIDES = ["baseline", "treatment"] as const;

/** The two arms that are compared. Choosing the other side's arm swaps them. */
export function armPicker(session: Session): HTMLElement {
  const current = (): string[] => {
    const settings = {...session.analysis.settings, ...session.view.settings} as CompareSettings;
    return SIDES.map((side) => settings[side] ?? "");
  };
  const choose = ([baseline, treatment]: string[]): Promise<void> =>
    session.show({...session.view, settings: {...session.view.settings, baseline, treatment}});
  const selects = SIDES.map((_, side) => {
    const select = html<HTMLSelectElement>`<select>`;
    select.onchange = () => {
      const arms = current();
      void choose(arms.includes(select.value) ? arms.toReversed() : arms.with(side, select.value));
    };
    return select;
  });
  const arms = (session.study.design as Design).found?.levels.arm ?? [];
  const list = (): void =>
    current().forEach((chosen, side) => {
      const options = [...new Set([...arms, chosen])].map(
        (arm) => html`<option value=${arm} selected=${arm === chosen}>${arm}</option>`,
      );
      selects[side].replaceChildren(...options);
    });
  session.watch(list);
  return html`<div class="arms">
    <label>Baseline${selects[0]}</label>
    <button type="button" onclick=${() => choose(current().toReversed())}>Swap</button>
    <label>Treatment${selects[1]}</label>
  </div>`;
}
