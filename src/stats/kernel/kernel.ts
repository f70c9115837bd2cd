import {RESAMPLE_WASM} from "./resample.generated.js";

/** The exports of ./resample.as.ts. */
interface Exports {
  memory: WebAssembly.Memory;
  firstFreeByte(): number;
  drawCounts(counts: number, units: number, stream: number, replicate: number): void;
  addDrawnRows(sums: number, values: number, units: number, stream: number, replicate: number): void;
  sumResamples(
    single: boolean,
    sums: number,
    values: number,
    columns: number,
    units: number,
    rows: number,
    counts: number,
    unitCount: number,
  ): void;
  sumListed(sums: number, panel: number, isWide: boolean, rows: number, weights: number, count: number): void;
  sumDraws(
    sums: number,
    values: number,
    rows: number,
    columns: number,
    stream: number,
    first: number,
    count: number,
  ): void;
  tabulateSigns(table: number, values: number, octets: number): void;
  countSignFlips(
    counts: number,
    bounds: number,
    table: number,
    octets: number,
    first: number,
    end: number,
    enumerate: boolean,
    stream: number,
  ): void;
  sumWeighted(
    sums: number,
    values: number,
    panels: number,
    rows: number,
    weights: number,
    from: number,
    to: number,
  ): void;
}

export const PANEL_BYTES = 128;
const PAGE_BYTES = 65_536;

let compiled: WebAssembly.Module | undefined;

/** A kernel with zeroed memory of its own, and the address of a region for each of the sizes asked for. */
export function openKernel<Region extends string>(
  bytes: Record<Region, number>,
): {kernel: Exports; buffer: ArrayBuffer; at: Record<Region, number>} {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(RESAMPLE_WASM), (byte) => byte.charCodeAt(0)));
  const kernel = new WebAssembly.Instance(compiled).exports as unknown as Exports;
  const at = {} as Record<Region, number>;
  let end = kernel.firstFreeByte();
  for (const region in bytes) {
    at[region] = Math.ceil(end / PANEL_BYTES) * PANEL_BYTES;
    end = at[region] + bytes[region];
  }
  kernel.memory.grow(Math.max(0, Math.ceil((end - kernel.memory.buffer.byteLength) / PAGE_BYTES)));
  return {kernel, buffer: kernel.memory.buffer, at};
}
