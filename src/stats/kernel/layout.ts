/** Hands out a kernel's memory, piece by piece. */
export class Layout {
  constructor(
    private readonly buffer: ArrayBuffer,
    private next: number,
  ) {}

  doubles(count: number): Float64Array {
    return new Float64Array(this.buffer, this.take(count), count);
  }

  copyOf(values: Float64Array): Float64Array {
    const copy = this.doubles(values.length);
    copy.set(values);
    return copy;
  }

  /** Stores integers and the addresses of arrays, which is also how the kernel's classes hold their fields. */
  integers(values: Int32Array | (number | ArrayBufferView)[]): Int32Array {
    const stored = new Int32Array(this.buffer, this.take(Math.ceil(values.length / 2)), values.length);
    stored.set(Array.isArray(values) ? values.map((one) => (typeof one === "number" ? one : one.byteOffset)) : values);
    return stored;
  }

  private take(doubles: number): number {
    this.next += 8 * doubles;
    return this.next - 8 * doubles;
  }
}
