import {type Kernel, layOut, openKernel} from "./kernel.js";

/** The memory is used again from its start once it holds this much, or this many of the regions that are being asked for. */
const [LEAST_BYTES, FEWEST_OWNERS] = [2 ** 24, 4];

/**
 * One kernel whose memory several owners keep their data in. A kernel for each would not do, since a page and its workers
 * can have only about a hundred in all. An owner whose regions were taken back is given new ones, and fills them again.
 */
export class Arena {
  private opened?: Kernel;
  private end = 0;
  private regions = new WeakMap<object, Record<string, number>>();

  get kernel(): Kernel {
    this.opened ??= openKernel({}).kernel;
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
    const needed = Object.values<number>(bytes).reduce((total, size) => total + size);
    const room = Math.max(LEAST_BYTES, FEWEST_OWNERS * needed, this.kernel.memory.buffer.byteLength);
    if (this.end + needed > room) [this.end, this.regions] = [0, new WeakMap()];
    const {at, end} = layOut(this.kernel, bytes, this.end || this.kernel.firstFreeByte());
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
