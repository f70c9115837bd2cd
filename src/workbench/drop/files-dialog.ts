import {html} from "htl";
import type {Study} from "../../study/study.js";
import {InputError, messageOf} from "../../tables/input-error.js";
import {requiredColumns} from "../../tables/schema.js";
import {startDatabase} from "../browser/data-client.js";
import {problemView} from "../page/message.js";
import {saveFile} from "../page/save-file.js";
import type {Session} from "../session.js";
import {withAdded} from "./added-files.js";
import type {DesignDraft, RoleChoices} from "./design-draft.js";
import {type DroppedFile, fileButton} from "./dropped-files.js";
import {FileClient} from "./file-client.js";
import {layoutView} from "./layout-view.js";
import {projectText} from "./project-text.js";
import {type Chosen, type Recipe, recipeOf, rootOf} from "./recipe.js";
import {rolesView} from "./roles-view.js";
import {inDialogWords, revealSetting, settingsView} from "./settings-view.js";

/** Two names in turn, so that a drop that fails leaves the shown one whole, and older ones take no memory. */
let schemas = ["dropped", "dropped_again"];

/** From dropped files to a session. It stays open only where the files need a mapping or mending. */
export class FilesDialog {
  private files: DroppedFile[] = [];
  private chosen: Chosen[] = [];
  private readonly settings: Recipe["settings"] = {};
  private readonly roles: RoleChoices = {};
  /** The files whose roles are shown. */
  private designed?: string;
  private draft?: DesignDraft;
  /** What the shown results came from. */
  private shown?: {recipe: Recipe; files: DroppedFile[]};
  private client?: FileClient;
  /** Identifies the work in progress. A step that finds another here has been cancelled. */
  private task?: symbol;
  private readonly names = html`<ul class="bare dropped" aria-label="Dropped files">`;
  private readonly layouts = html`<div>`;
  private readonly design = html`<div>`;
  private readonly shape = html`<p class="shape" role="status">`;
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
    this.settingFields = settingsView(study, this.settings, () => this.update());
    this.fields = html<HTMLFieldSetElement>`<fieldset hidden>
      ${this.names}${this.layouts}${this.design}
      <div class="extras">${this.settingFields}
      <details><summary>The recount.yaml that does the same</summary>${this.project}
        <p class="muted">With the results, “Save as a project” gives this and your files as a ZIP. Unpack it, and run <code>recount build</code> there.</p>
      </details></div>
    </fieldset>`;
    this.element = html<HTMLDialogElement>`<dialog class="files" aria-labelledby="files-title" onclose=${() => this.cancel()}>
      <form method="dialog"><button class="close">Close</button></form>
      <h2 id="files-title">Your files</h2>
      <p class="muted">They are read in this browser and sent nowhere. Drop more to add them, or
        ${fileButton("choose files", add)} or ${fileButton("a folder", add, {isFolder: true})}.</p>
      ${this.fields}
      <footer>${this.problem}<div class="pager">${this.shape}${this.progress}${this.submit}</div></footer>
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

  /** Where every file is recognised, the results follow at once. */
  async add(dropped: Promise<DroppedFile[]>): Promise<void> {
    const isRead = await this.read(async () => withAdded(this.files, await dropped));
    const needsNoLook = ({layout, choice}: Chosen): boolean =>
      choice.use === "recognise" || (choice.use === "skip" && !layout.problem && layout.names[0].includes("/"));
    if (isRead && this.chosen.every(needsNoLook)) await this.run();
  }

  /** Hands over a ZIP that builds the session's numbers, with the settings and filters that it has now. */
  async save({entry, wholeView}: Session): Promise<void> {
    const {recipe, files} = this.shown as NonNullable<typeof this.shown>;
    const isSaved = await this.attempt("Saving…", async () => {
      const roots = new Set(Object.values(recipe.sources).flat().map(rootOf));
      const used = files.filter(({name}) => roots.has(rootOf(name)));
      const zip = await (this.client ?? (await this.surveyed())).zip(projectText(entry.title, recipe, wholeView), used);
      saveFile("recount-project.zip", zip as Uint8Array<ArrayBuffer>);
    });
    if (!isSaved) this.open();
  }

  private read(list: () => Promise<DroppedFile[]>): Promise<boolean> {
    this.open();
    this.cancel();
    return this.attempt("Reading…", async (requireCurrent) => {
      const files = await list();
      requireCurrent();
      const client = this.startClient();
      const layouts = await (files.length === 0 && this.files.length > 0
        ? []
        : client.survey(files).catch((error) => {
            if (this.client === client) this.stopClient();
            throw error;
          }));
      requireCurrent();
      this.files = files;
      const edited = this.chosen.filter(({isEdited}) => isEdited);
      this.chosen = layouts.map((layout) => ({
        choice: layout.proposed,
        ...edited.find((one) => one.layout.id === layout.id),
        layout,
      }));
      this.names.replaceChildren(
        ...[...new Set(files.map(({name}) => rootOf(name)))].map((root) => this.nameView(root)),
      );
      this.layouts.replaceChildren(...this.chosen.map((one) => layoutView(this.study, one, () => this.update())));
      await this.describe();
    });
  }

  private nameView(root: string): HTMLElement {
    const remove = (): void => void this.read(async () => this.files.filter(({name}) => rootOf(name) !== root));
    return html`<li>${root}<button type="button" class="quiet" aria-label="Remove ${root}" onclick=${remove}>×</button></li>`;
  }

  private async run(): Promise<void> {
    await this.attempt("Checking the rows and computing…", async (requireCurrent) => {
      await this.describe();
      this.requireComplete();
      const recipe = this.recipe();
      const client = this.client ?? (await this.surveyed());
      requireCurrent();
      const [used, skipped] = [false, true].map((isSkipped) =>
        this.chosen.flatMap(({layout, choice}) => ((choice.use === "skip") === isSkipped ? layout.names : [])),
      );
      const session = await client.run(recipe, schemas[0], {used, skipped});
      requireCurrent();
      schemas = schemas.toReversed();
      [this.task, this.shown] = [undefined, {recipe, files: this.files}];
      this.element.close();
      this.onSession(session);
    });
  }

  private recipe(): Recipe {
    const {draft} = this;
    if (draft && "problem" in draft) throw new InputError(draft.problem);
    return structuredClone(recipeOf(this.study, this.chosen, this.settings, draft?.designed));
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

  private update(): void {
    this.problem.replaceChildren();
    this.describe().catch((error) => this.showProblem(error));
  }

  /** Follows the choices: the design that they make, and the recount.yaml. */
  private async describe(): Promise<void> {
    const layouts = this.chosen.flatMap(({layout, choice}) => (choice.use === "design" ? layout : []));
    const key = JSON.stringify(layouts.map(({names}) => names));
    const client = layouts.length > 0 ? (this.client ?? (await this.surveyed())) : undefined;
    const draft = await client?.draft(
      layouts.map(({id}) => id),
      this.roles,
    );
    if (key !== this.designed)
      this.design.replaceChildren(draft ? rolesView(draft, this.roles, () => this.update()) : "");
    [this.draft, this.designed, this.settingFields.hidden] = [draft, key, draft !== undefined];
    this.shape.textContent = draft ? ("shape" in draft ? draft.shape : draft.problem) : "";
    try {
      this.project.textContent = projectText(this.study.title, this.recipe());
    } catch (error) {
      this.project.textContent = `# ${messageOf(error)}`;
    }
  }

  private showProblem(error: unknown): void {
    this.problem.replaceChildren(problemView(inDialogWords(messageOf(error))));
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
      if (this.task === task) this.showProblem(error);
      return false;
    } finally {
      if (this.task === task) this.task = undefined;
      if (!this.task) this.showBusy("");
      revealSetting(this.fields, this.problem.textContent ?? "");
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

  /** A new worker, after the last was cancelled. */
  private async surveyed(): Promise<FileClient> {
    const client = this.startClient();
    await client.survey(this.files);
    return client;
  }

  private stopClient(): void {
    this.client?.close();
    this.client = undefined;
  }
}
