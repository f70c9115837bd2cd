import type {RowQuery} from "../../engine/row-index.js";
import {currentQuery, writeParameters} from "../page/address.js";

export const PAGE_SIZE = 20;

/** What the address says of the reader: `read=trials&read.search=sorry&read.is.model=a&read.from.length=10&read.page=2`. */
export interface ReaderState {
  table: string;
  query: RowQuery;
  /** The address of the estimate whose rows alone are read. */
  number: string | null;
  /** The values of the item that is set side by side, as JSON, and the factor that goes across. */
  item: string | null;
  across: string | null;
}

export function readerState(): ReaderState {
  const address = currentQuery();
  const under = (prefix: string): [string, string][] =>
    [...address].flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : []));
  const bound = (key: string, otherwise: number): number => {
    const value = Number.parseFloat(address.get(key) ?? "");
    return Number.isNaN(value) ? otherwise : value;
  };
  const bounded = [...under("read.from."), ...under("read.to.")].map(([column]) => [
    column,
    [bound(`read.from.${column}`, -Infinity), bound(`read.to.${column}`, Infinity)],
  ]);
  return {
    table: address.get("read") ?? "",
    query: {
      search: address.get("read.search") ?? "",
      searchIn: address.get("read.in") ?? undefined,
      is: Object.fromEntries(under("read.is.")),
      between: Object.fromEntries(bounded),
      offset: PAGE_SIZE * Math.max(0, Math.trunc(bound("read.page", 1)) - 1),
      limit: PAGE_SIZE,
    },
    number: address.get("read.number"),
    item: address.get("read.item"),
    across: address.get("read.across"),
  };
}

/** Changes one thing that narrows the rows, and goes back to the first page. */
export function narrow(key: string, value: string | undefined, {isStep = true} = {}): void {
  writeParameters({[`read.${key}`]: value, "read.page": undefined}, {isStep});
}
