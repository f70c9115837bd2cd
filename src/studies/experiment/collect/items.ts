import {Random} from "../../../stats/random.js";
import {choiceForm} from "../../../study/answers.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {headerKey} from "../../../tables/raw-table.js";
import {collectError, type Options} from "./options.js";

export type Cells = Record<string, string | null>;

/** Spaces around a cell come from the file's layout. In a text of several lines, they may be indentation. */
const unpadded = (cell: string | null): string | null => (cell === null || cell.includes("\n") ? cell : cell.trim());

/** The rows of the source `items`, each with an `item` that names it. */
export class Items {
  readonly rows: Cells[];
  readonly columns: string[];
  /** The columns that hold a choice, such as the right one. They follow it when options are shuffled. */
  readonly keys: string[] = [];
  private readonly choices: string[];
  /** For each choice, the column that holds its text, if the items have one for each. */
  private readonly optionColumns: string[];

  /** A column takes the spelling of the choice or the slot that names it, whatever its header's case or spaces. */
  constructor(
    given: readonly Cells[],
    private readonly options: Options,
    slots: readonly string[],
  ) {
    if (given.length === 0) throw new InputError("The source items has no rows. Check that it is the right file.");
    const headers = Object.keys(given[0]);
    const find = (name: string): string | undefined =>
      headers.includes(name) ? name : headers.find((header) => headerKey(header) === headerKey(name));
    const id = find("item") ?? find("id");
    // In a file of questions, `answer` is the right one. In the trials it is the model's.
    const gold = find("gold") ?? find("answer");
    this.choices = options.answer?.choices ?? [];
    const spellings = new Map([...slots, ...this.choices, "item"].map((name) => [find(name), name])).set(gold, "gold");
    const renamed = (header: string): string => spellings.get(header) ?? header;
    this.rows = given.map((row, at) => ({
      ...Object.fromEntries(headers.map((header) => [renamed(header), unpadded(row[header])])),
      item: id ? unpadded(row[id]) : String(at + 1),
    }));
    this.columns = Object.keys(this.rows[0]);
    const texts = this.choices.filter(find);
    this.optionColumns = texts.length === this.choices.length ? texts : [];
    for (const column of this.columns)
      if (![...texts, "item", id && renamed(id)].includes(column)) this.adoptIfKey(column);
    if (options.shuffle === undefined) return;
    if (!id)
      throw collectError(["shuffle"], "give the items a column id, so that each keeps its order when others are added");
    if (this.optionColumns.length === 0) {
      throw collectError(
        ["shuffle"],
        "list `choices` under `answer`, and give the items a column named after each choice",
      );
    }
  }

  /** The names that a prompt may use as slots. */
  get slots(): string[] {
    return [...new Set([...this.columns, ...(this.optionColumns.length > 0 ? ["options"] : [])])];
  }

  textsOf(cells: Cells): (string | null)[] {
    return this.optionColumns.map((column) => cells[column]);
  }

  valuesOf(cells: Cells): Cells {
    const lines = this.textsOf(cells).flatMap((text, at) => (text === null ? [] : `${this.choices[at]}. ${text}`));
    return {options: lines.join("\n"), ...cells};
  }

  /** An item as one sample shows it. Every model and condition gets the same order, so that their rows stay pairs. */
  shown(cells: Cells, sample: number): Cells {
    if (this.options.shuffle === undefined) return cells;
    const places = this.optionColumns.flatMap((column, at) => (cells[column] === null ? [] : at));
    const sources = new Random("options", this.options.shuffle, String(cells.item), sample).shuffle([...places]);
    const shuffled = {...cells};
    places.forEach((place, at) => {
      shuffled[this.optionColumns[place]] = cells[this.optionColumns[sources[at]]];
      for (const key of this.keys) if (cells[key] === this.choices[sources[at]]) shuffled[key] = this.choices[place];
    });
    return shuffled;
  }

  /** A key is spelled as its choice is, since `b` and `(B)` would never equal the answer B. */
  private adoptIfKey(column: string): void {
    const byForm = new Map(this.choices.map((choice) => [choiceForm(choice), choice]));
    const filled = this.rows.filter((row) => row[column] !== null);
    const strays = filled.filter((row) => !byForm.has(choiceForm(row[column] as string)));
    const mustBeKey =
      column === "gold"
        ? this.choices.length > 0
        : this.options.shuffle !== undefined && 2 * strays.length < filled.length;
    if (strays.length > 0 && mustBeKey) throw this.notAChoice(column);
    if (strays.length > 0 || filled.length === 0) return;
    for (const row of filled) row[column] = byForm.get(choiceForm(row[column] as string)) as string;
    this.keys.push(column);
  }

  notAChoice(column: string): InputError {
    const forms = this.choices.map(choiceForm);
    const stray =
      this.rows.find((row) => row[column] !== null && !forms.includes(choiceForm(row[column] as string))) ??
      this.rows[0];
    return new InputError(
      `In the source items, the item ${quoted(stray.item)} has the ${column} ${quoted(stray[column] ?? "")}, which is not among the ` +
        `choices ${this.choices.join(", ")}. Write one of them there.`,
    );
  }
}
