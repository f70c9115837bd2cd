import {gatherCodes, sum} from "../stats/vectors.js";
import {distinct} from "./frame.js";

export type Cell = string | number | boolean | null;

/** One column of a table as it was read. A plain array is one. */
export interface Cells extends Iterable<Cell> {
  readonly length: number;
  at(row: number): Cell | undefined;
  /** Where it is quicker than going through the rows. See `distinctCells`. */
  distinct?(): Coded<Cell>;
}

/** A list of values, and each row's place in it. */
export interface Coded<Value> {
  values: readonly Value[];
  codes: Int32Array;
}

/** Longer texts seldom repeat, and a column of them may never be used, so they are compared only on request. */
const LONGEST_LOOKED_UP = 64;
/** A slot has the two words of a key, a code, and a spare word that keeps the table's size a power of two. */
const SLOT = 4;

/** Cells as codes into a list of values. A file's millions of cells mostly repeat a few short texts, which are held once. */
export class CodedCells implements Cells {
  length = 0;
  private values: Cell[] = [];
  private codes: Int32Array;
  /** A hash table from cells to codes. A `Map` would take longer than parsing the file. */
  private slots = new Int32Array(16 * SLOT);
  private slotsUsed = 0;
  private hasLongTexts = false;

  constructor(expectedRows = 0) {
    this.codes = new Int32Array(expectedRows + 1);
  }

  push(cell: Cell): void {
    if (this.length === this.codes.length) {
      const longer = new Int32Array(2 * this.length);
      longer.set(this.codes);
      this.codes = longer;
    }
    this.codes[this.length++] = this.codeOf(cell);
  }

  at(row: number): Cell | undefined {
    return row < this.length ? this.values[this.codes[row]] : undefined;
  }

  *[Symbol.iterator](): Iterator<Cell> {
    for (let row = 0; row < this.length; row++) yield this.values[this.codes[row]];
  }

  /** No cell may be added afterwards. */
  distinct(): Coded<Cell> {
    if (this.hasLongTexts) Object.assign(this, withoutRepeats({values: this.values, codes: this.codes}));
    this.hasLongTexts = false;
    return {values: this.values, codes: this.codes.subarray(0, this.length)};
  }

  private codeOf(cell: Cell): number {
    const text = typeof cell === "string" ? cell : `${cell}`;
    if (text.length > LONGEST_LOOKED_UP) {
      this.hasLongTexts = true;
      return this.values.push(cell) - 1;
    }
    // The key spells out a text of up to eight ASCII characters, and is a hash of any other cell.
    let low = 1;
    let high = 0;
    let widest = 0;
    for (let at = 0; at < text.length; at++) {
      const character = text.charCodeAt(at);
      widest |= character;
      high = (Math.imul(high, 129) + (low >>> 21)) | 0;
      low = ((low & 0x1fffff) << 7) + character;
    }
    const isSpelt = widest < 128 && text.length <= 8 && typeof cell === "string";
    // Its first word is never 0, which marks an empty slot.
    low = isSpelt ? low + 1 : ~low;
    const {slots} = this;
    let slot = firstSlot(low, high, slots);
    for (; slots[slot] !== 0; slot = (slot + SLOT) & (slots.length - 1)) {
      if (slots[slot] !== low || slots[slot + 1] !== high) continue;
      if (isSpelt || this.values[slots[slot + 2]] === cell) return slots[slot + 2];
    }
    slots[slot] = low;
    slots[slot + 1] = high;
    slots[slot + 2] = this.values.length;
    if (2 * SLOT * ++this.slotsUsed > slots.length) this.slots = doubled(slots);
    return this.values.push(cell) - 1;
  }
}

function firstSlot(low: number, high: number, {length}: Int32Array): number {
  const hash = Math.imul(low + Math.imul(high, 0x85ebca6b), 0x9e3779b1);
  return (hash >>> (Math.clz32(length) + 1)) & -SLOT;
}

function doubled(old: Int32Array): Int32Array<ArrayBuffer> {
  const slots = new Int32Array(2 * old.length);
  for (let from = 0; from < old.length; from += SLOT) {
    if (old[from] === 0) continue;
    let slot = firstSlot(old[from], old[from + 1], slots);
    while (slots[slot] !== 0) slot = (slot + SLOT) & (slots.length - 1);
    for (let at = 0; at < SLOT; at++) slots[slot + at] = old[from + at];
  }
  return slots;
}

/** Each distinct cell in order of first appearance, and every row's place in that list. Neither may be changed. */
export function distinctCells(cells: Cells): Coded<Cell> {
  return cells.distinct?.() ?? distinct(Array.isArray(cells) ? cells : [...cells]);
}

/** The parts' rows in turn. */
export function endToEnd<Value>(parts: readonly Coded<Value>[]): Coded<Value> {
  if (parts.length === 1) return parts[0];
  const {values, codes: renumbered} = distinct(parts.flatMap((part) => part.values));
  const codes = new Int32Array(sum(parts.map((part) => part.codes.length)));
  let [start, offset] = [0, 0];
  for (const {values: listed, codes: own} of parts) {
    for (let row = 0; row < own.length; row++) codes[start + row] = renumbered[offset + own[row]];
    start += own.length;
    offset += listed.length;
  }
  return {values, codes};
}

/** A column whose codes are made when they are first read, which most of a wide file's never are. */
export function cellsOf(length: number, make: () => Coded<Cell>): Cells {
  let found: Coded<Cell> | undefined;
  const coded = (): Coded<Cell> => (found ??= make());
  return {
    length,
    at: (row) => coded().values[coded().codes[row]],
    distinct: coded,
    *[Symbol.iterator]() {
      const {values, codes} = coded();
      for (const code of codes) yield values[code];
    },
  };
}

/** Several columns as one. */
export function stackCells(parts: readonly Cells[]): Cells {
  return cellsOf(sum(parts.map(({length}) => length)), () => endToEnd(parts.map(distinctCells)));
}

function withoutRepeats(listed: Coded<Cell>): {values: Cell[]; codes: Int32Array} {
  const {values, codes} = distinct(listed.values);
  return {values, codes: gatherCodes(codes, listed.codes)};
}

/** The cells of the given rows. */
export function cellsAt(cells: Cells, rows: ArrayLike<number>): Cell[] {
  // `Array.from` is much slower.
  const taken = new Array<Cell>(rows.length);
  for (let at = 0; at < rows.length; at++) taken[at] = cells.at(rows[at]) ?? null;
  return taken;
}
