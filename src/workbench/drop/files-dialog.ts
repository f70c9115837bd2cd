import {html} from "htl";
import type {Study} from "../../study/study.js";
import {InputError, messageOf} from "../../tables/input-error.js";
import {requiredColumns} from "../../tables/schema.js";
import {startDatabase} from "../browser/data-client.js";
import {problemView} from "../page/message.js";
import type {Session} from "../session.js";
import {type DroppedFile, fileButton} from "./dropped-files.js";
import {FileClient} from "./file-client.js";
import {type Chosen, layoutView} from "./layout-view.js";
import {projectText} from "./project-text.js";
import {type Recipe, recipeOf} from "./recipe.js";
import {revealSetting, settingsView} from "./settings-view.js";

/** Two names in turn, so that a drop that fails leaves the shown one whole, and older ones take no memory. */
let schemas = ["dropped", "dropped_again"];

/** From dropped files to a session. It stays open only where the files need a mapping or mending. */
export class FilesDialog {
  private files: DroppedFile[] = [];
  private chosen: Chosen[] = [];
  private readonly settings: Recipe["settings"] = {};
  private client?: FileClient;
  /** Identifies the work in progress. A step that finds another here has been cancelled. */
  private task?: symbol;
  private readonly layouts = html`<div>`;
  private readonly project = html`<pre tabindex="0" aria-label="recount.yaml">`;
  private readonly problem = html`<div>`;
  private readonly progress = html`<span role="status">`;
  private readonly settingFields: HTMLElement;
  private readonly fields: HTMLFieldSetElement;
  private readonly submit =
    html<HTMLButtonElement>`<button type="button" class="primary" onclick=${() => this.run()}>Show the results</button>`;
  private readonly element: HTMLDialogElement;

  constructor(
    private readonly study: Study,
    private readonly onSession: (session: Session) => void,
  ) {
    const add = (files: Promise<DroppedFile[]>): void => void this.add(files);
    this.settingFields = settingsView(study, this.settings, () => this.describe());
    this.fields = html<HTMLFieldSetElement>`<fieldset hidden>
      ${this.layouts}
      <div class="extras">${this.settingFields}
      <details><summary>The recount.yaml that does the same</summary>${this.project}
        <p class="muted">Save it beside the files, and run <code>recount build</code> there.
        <button type="button" class="quiet" onclick=${() => this.download()}>Download</button></p>
      </details></div>
    </fieldset>`;
    this.element = html<HTMLDialogElement>`<dialog class="files" aria-labelledby="files-title" onclose=${() => this.cancel()}>
      <form method="dialog"><button class="close">Close</button></form>
      <h2 id="files-title">Your files</h2>
      <p class="muted">They are read in this browser and sent nowhere. Drop more to add them, or
        ${fileButton("choose files", add)} or ${fileButton("a folder", add, {isFolder: true})}.</p>
      ${this.fields}
      <footer>${this.problem}<div class="pager">${this.progress}${this.submit}</div></footer>
    </dialog>`;
    document.body.append(this.element);
    startDatabase();
  }

  get isOpen(): boolean {
    return this.element.open;
  }

  open(): void {
    if (!this.isOpen) this.element.showModal();
  }

  remove(): void {
    this.client?.close();
    this.element.remove();
  }

  /** A file replaces an earlier one of its name. Where every file is recognised, the results follow at once. */
  async add(dropped: Promise<DroppedFile[]>): Promise<void> {
    this.open();
    this.cancel();
    const isRead = await this.attempt("Reading…", async (requireCurrent) => {
      const files = [...new Map([...this.files, ...(await dropped)].map((file) => [file.name, file])).values()];
      requireCurrent();
      const client = this.startClient();
      const layouts = await client.survey(files).catch((error) => {
        if (this.client === client) this.stopClient();
        throw error;
      });
      requireCurrent();
      this.files = files;
      const earlier = new Map(this.chosen.map(({layout, choice}) => [layout.id, choice]));
      this.chosen = layouts.map((layout) => ({layout, choice: earlier.get(layout.id) ?? layout.proposed}));
      this.layouts.replaceChildren(...this.chosen.map((one) => layoutView(this.study, one, () => this.describe())));
      this.describe();
    });
    const needsNoLook = ({layout, choice}: Chosen): boolean =>
      choice.use === "recognise" || (choice.use === "skip" && !layout.problem && layout.names[0].includes("/"));
    if (isRead && this.chosen.every(needsNoLook)) await this.run();
  }

  private async run(): Promise<void> {
    await this.attempt("Checking the rows and computing…", async (requireCurrent) => {
      const recipe = this.recipe();
      this.requireComplete();
      if (!this.client) await this.startClient().survey(this.files);
      requireCurrent();
      const [used, skipped] = [false, true].map((isSkipped) =>
        this.chosen.flatMap(({layout, choice}) => ((choice.use === "skip") === isSkipped ? layout.names : [])),
      );
      const session = await (this.client as FileClient).run(recipe, schemas[0], {used, skipped});
      requireCurrent();
      schemas = schemas.toReversed();
      this.task = undefined;
      this.element.close();
      this.onSession(session);
    });
  }

  private recipe(): Recipe {
    const columnsOf = (table: string): string[] => Object.keys(this.study.tables[table].row.shape);
    return structuredClone(recipeOf(this.chosen, columnsOf, this.settings));
  }

  private requireComplete(): void {
    if (this.chosen.every(({choice}) => choice.use === "skip")) {
      throw new InputError("Every file is left out. Say what one of them is, under “Use as”.");
    }
    for (const {layout, choice} of this.chosen) {
      if (choice.use !== "map") continue;
      const open = requiredColumns(this.study.tables[choice.table]).filter(
        (name) => !(name in choice.columns || name in choice.values),
      );
      if (open.length > 0) throw new InputError(`Choose where ${layout.names[0]} has ${open.join(" and ")}.`);
    }
  }

  private describe(): void {
    try {
      this.project.textContent = projectText(this.study, this.recipe());
    } catch (error) {
      this.project.textContent = `# ${messageOf(error)}`;
    }
  }

  private download(): void {
    const href = URL.createObjectURL(new Blob([this.project.textContent ?? ""], {type: "application/yaml"}));
    html`<a href=${href} download="recount.yaml">`.click();
  }

  /** Shows that work is going on, and then its fault if it has one. */
  private async attempt(doing: string, work: (requireCurrent: () => void) => Promise<void>): Promise<boolean> {
    const task = Symbol(doing);
    this.task = task;
    this.problem.replaceChildren();
    this.showBusy(doing);
    try {
      await work(() => {
        if (this.task !== task) throw new Error("Cancelled.");
      });
      return true;
    } catch (error) {
      if (this.task === task) this.problem.replaceChildren(problemView(error));
      return false;
    } finally {
      if (this.task === task) this.task = undefined;
      if (!this.task) this.showBusy("");
      revealSetting(this.settingFields, this.problem.textContent ?? "");
    }
  }

  private showBusy(doing: string): void {
    this.progress.textContent = doing;
    this.fields.disabled = doing !== "";
    this.fields.hidden = this.chosen.length === 0;
    this.submit.disabled = doing !== "" || this.chosen.length === 0;
  }

  /** Reading blocks the worker, so only ending it stops the work. */
  private cancel(): void {
    if (!this.task) return;
    this.task = undefined;
    this.stopClient();
    this.showBusy("");
  }

  private startClient(): FileClient {
    this.client ??= new FileClient(this.study);
    return this.client;
  }

  private stopClient(): void {
    this.client?.close();
    this.client = undefined;
  }
}
