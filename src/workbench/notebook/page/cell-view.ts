import {html} from "htl";
import type {Output, Phase} from "../cells/kernel.js";
import {renderMarkdown} from "../cells/markdown.js";
import {type CellText, KINDS, type Kind, type NotebookCell} from "../documents/format.js";
import {restoreValues, valuesOf} from "./control-values.js";
import {Editor} from "./editor.js";

export type Action = "run" | "stop" | "up" | "down" | "addBelow" | "delete";

interface CellEvents {
  onEdit(changes: Partial<CellText>): void;
  onAction(action: Action): void;
  names(): string[];
}

const BUTTONS: [Action, string, string][] = [
  ["up", "↑", "Move up (Alt+↑)"],
  ["down", "↓", "Move down (Alt+↓)"],
  ["addBelow", "+", "Add a cell below (B)"],
  ["delete", "×", "Delete (D)"],
];

const textOf = ({kind, name, source}: CellText): string =>
  JSON.stringify([kind, kind === "sql" && (name || ""), source]);

/** A cell's controls, editor and results. */
export class CellView implements Output {
  readonly element: HTMLElement;
  /** Undefined until it has been run. */
  phase?: Phase;
  private readonly editor: Editor;
  private readonly kind: HTMLSelectElement;
  private readonly name: HTMLInputElement;
  private readonly output = html`<div class="cell-output">`;
  private readonly message = html`<div class="cell-message" aria-live="polite">`;
  private readonly note = html`<span class="cell-note">`;
  private readonly editButton = html`<button type="button" class="quiet edit" onclick=${() => this.edit()}
    onkeydown=${({key}: KeyboardEvent) => key === "Escape" && this.focus()}>Edit</button>`;
  /** The text that the results belong to. */
  private ran?: string;

  constructor(
    public cell: NotebookCell,
    private readonly events: CellEvents,
    private readonly onReport: () => void,
  ) {
    const {onEdit, onAction, names} = events;
    this.editor = new Editor(cell.source, cell.kind, {
      // New code may give its controls new defaults.
      onEdit: (source) => onEdit({source, controls: undefined}),
      onRun: () => onAction("run"),
      onLeave: () => this.focus(),
      names,
    });
    const options = Object.entries(KINDS).map(([kind, label]) => html`<option value=${kind}>${label}</option>`);
    this.kind = html`<select aria-label="Language" onchange=${() => onEdit({kind: this.kind.value as Kind})}>${options}</select>`;
    this.name = html`<input aria-label="Name of the result" placeholder="name the result" spellcheck="false"
      oninput=${() => onEdit({name: this.name.value.trim()})}
      onkeydown=${({key}: KeyboardEvent) => key === "Enter" && onAction("run")}>`;
    const button = (action: Action, face: string, label?: string): HTMLElement =>
      html`<button type="button" class="quiet ${action}" aria-label=${label} title=${label} onclick=${() => onAction(action)}>${face}</button>`;
    this.element = html`<section class="cell" role="group" tabindex="0">
      <div class="cell-bar">
        ${this.kind}${this.name}${this.note}${button("stop", "Stop")}${button("run", "Run")}
        ${BUTTONS.map((one) => button(...one))}
      </div>
      <div class="cell-editor">${this.editor.element}</div>
      ${this.output}${this.message}
      ${this.editButton}
    </section>`;
    this.output.addEventListener("dblclick", () => this.cell.kind === "md" && this.edit());
  }

  get isEdited(): boolean {
    return this.ran !== textOf(this.cell);
  }

  update(cell: NotebookCell, index: number): void {
    this.cell = cell;
    this.editor.show(cell.source, cell.kind);
    this.kind.value = cell.kind;
    this.name.hidden = cell.kind !== "sql";
    if (this.name.value.trim() !== (cell.name ?? "")) this.name.value = cell.name ?? "";
    this.element.dataset.kind = cell.kind;
    this.element.ariaLabel = `Cell ${index + 1}, ${KINDS[cell.kind]}`;
    this.refresh();
  }

  /** Call as the cell is handed to the kernel. */
  markRun(): void {
    this.ran = textOf(this.cell);
    const wasTyping =
      this.cell.kind === "md" && this.element.querySelector(":is(.cell-editor, .cell-bar):focus-within");
    this.element.classList.remove("editing");
    this.refresh();
    // Prose hides its editor. With the focus on the cell itself, further typing would be taken as commands.
    if (wasTyping) this.editButton.focus();
  }

  /** Shows prose while no code may run. Its expressions stay text. */
  preview(): void {
    this.show(this.cell.kind === "md" ? [renderMarkdown([this.cell.source])] : []);
  }

  show(nodes: Node[]): void {
    this.output.replaceChildren(...nodes);
  }

  add(node: Node): void {
    this.output.append(node);
  }

  remember(control: Element, place: number): void {
    restoreValues(control, place, this.cell.controls);
    control.addEventListener("input", () => {
      const values = valuesOf(control, place);
      if (Object.keys(values).length > 0) this.events.onEdit({controls: {...this.cell.controls, ...values}});
    });
  }

  report(phase: Phase, message = ""): void {
    this.phase = phase;
    this.element.dataset.phase = phase;
    if (phase !== "waiting" && phase !== "running") {
      const defines = message && !this.output.hasChildNodes() ? `Defines ${message}.` : "";
      this.message.textContent = phase === "done" ? defines : message;
      this.message.classList.toggle("problem", phase === "failed");
    }
    this.refresh();
    this.onReport();
  }

  focus(): void {
    this.element.focus();
  }

  edit(): void {
    this.element.classList.add("editing");
    this.editor.focus();
  }

  destroy(): void {
    this.editor.destroy();
    this.element.remove();
  }

  private refresh(): void {
    const {isEdited, cell, phase} = this;
    this.note.textContent = isEdited && cell.source !== "" ? (this.ran ? "Changed since it ran" : "Not run") : "";
    this.element.classList.toggle("edited", isEdited);
    // Prose hides its source, unless there is something in it to see to.
    const needsSource = cell.source.trim() === "" || phase === "failed" || phase === "blocked";
    const isUnread = isEdited && (this.ran !== undefined || cell.source.includes("${") || !this.output.hasChildNodes());
    this.element.classList.toggle("closed", cell.kind === "md" && !needsSource && !isUnread);
  }
}
