import type * as z from "zod";
import type {Cell, RawTable} from "../tables/raw-table.js";
import type {TableSchema} from "../tables/schema.js";

/** Gathers rows straight into columns: millions of row objects would take several times the memory. */
export class TableRows<Tables extends Record<string, TableSchema>> {
  /** What a message calls the rows that are added from now on. */
  place: string;
  private readonly parts = new Map<
    string,
    {names: string[]; columns: Cell[][]; places: [row: number, place: string][]}
  >();

  constructor(private readonly source: string) {
    this.place = source;
  }

  /** A table's first row decides its columns. */
  add<Table extends keyof Tables & string>(table: Table, row: z.input<Tables[Table]["row"]>): void {
    let part = this.parts.get(table);
    if (!part) {
      const names = Object.keys(row);
      part = {names, columns: names.map(() => []), places: []};
      this.parts.set(table, part);
    }
    const {names, columns, places} = part;
    if (places.at(-1)?.[1] !== this.place) places.push([columns[0].length, this.place]);
    for (let at = 0; at < names.length; at++) columns[at].push((row as Record<string, Cell>)[names[at]] ?? null);
  }

  tables(): Record<string, RawTable[]> {
    const tables = [...this.parts].map(([table, {names, columns, places}]) => {
      const locate = (row: number): string => places.findLast(([first]) => first <= row)?.[1] ?? table;
      const named = new Map(names.map((name, at) => [name, columns[at]]));
      return [table, [{source: this.source, rowCount: columns[0].length, columns: named, locate}]];
    });
    return Object.fromEntries(tables);
  }
}
