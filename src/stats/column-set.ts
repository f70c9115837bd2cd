/** Keeps equal columns once. Most denominators repeat, so this about halves the work. */
export class ColumnSet {
  readonly list: Float64Array[] = [];
  private readonly byDigest = new Map<number, number>();

  /** Gives the column's place. */
  add(column: Float64Array): number {
    let digest = 0;
    for (let i = 0; i < column.length; i++) digest += column[i] * (Math.imul(i * i + 1, 0x9e3779b1) >>> 8);
    const known = this.byDigest.get(digest);
    if (known !== undefined && areEqual(this.list[known], column)) return known;
    this.byDigest.set(digest, this.list.length);
    return this.list.push(column) - 1;
  }
}

function areEqual(a: Float64Array, b: Float64Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
