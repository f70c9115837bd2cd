import {type Kernel, layOut, newKernel} from "./kernel.js";

/** The memory is used again from its start once it is full, which takes at least this many of the regions asked for. */
const FEWEST_OWNERS = 4;

/**
 * One kernel whose memory several owners keep their data in. A kernel for each would not do, since a page and its workers
 * can have only about a hundred in all. An owner whose regions were taken back is given new ones, and fills them again.
 */
export class Arena {
  private opened?: Kernel;
  private end?: number;
  private regions = new WeakMap<object, Record<string, number>>();

  get kernel(): Kernel {
    this.opened ??= newKernel(0);
    return this.opened;
  }

  /** The address of each region. Arrays over the memory last only until the next call. */
  regionsOf<Region extends string>(
    owner: object,
    bytes: Record<Region, number>,
    fill: (at: Record<Region, number>) => void,
  ): Record<Region, number> {
    const known = this.regions.get(owner);
    if (known) return known as Record<Region, number>;
    const wanted = FEWEST_OWNERS * layOut(bytes).end;
    const isTooSmall = wanted > this.kernel.memory.buffer.byteLength;
    if (isTooSmall) this.opened = newKernel(wanted);
    if (isTooSmall || layOut(bytes, this.end).end > this.kernel.memory.buffer.byteLength)
      [this.end, this.regions] = [undefined, new WeakMap()];
    const {at, end} = layOut(bytes, this.end);
    this.end = end;
    this.regions.set(owner, at);
    fill(at);
    return at;
  }

  doubles(address: number, length: number): Float64Array {
    return new Float64Array(this.kernel.memory.buffer, address, length);
  }

  integers(address: number, length: number): Int32Array {
    return new Int32Array(this.kernel.memory.buffer, address, length);
  }
}
