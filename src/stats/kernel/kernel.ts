import {RESAMPLE_WASM} from "./resample.generated.js";

/** The exports of ./resample.as.ts. */
export interface Kernel {
  memory: WebAssembly.Memory;
  addScaled(target: number, source: number, factor: number, count: number): void;
  addDefined(totals: number, counts: number, values: number, count: number): void;
  quotients(out: number, top: number, tops: number, bottom: number, bottoms: number, sign: number, count: number): void;
  spreadOf(out: number, values: number, sizes: number, centre: number, count: number): void;
  momentsOf(out: number, values: number, count: number): void;
  totalTerms(...addressesAndCounts: number[]): void;
  drawCounts(counts: number, units: number, stream: number, replicate: number): void;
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
  fillDraws(rows: number, count: number, counts: number, isPositive: number): void;
  sumRanks(sums: number, rows: number, order: number, ends: number, count: number, isOutcome: boolean): void;
  tallyRows(fitter: number, rows: number, count: number): number;
  trainRidge(fitter: number): void;
  solveRidge(fitter: number, candidate: number): void;
  addRidgeLosses(fitter: number, count: number, squares: number, lo: number, hi: number, losses: number): void;
  tabulateSigns(table: number, values: number, octets: number): void;
  startSignedSums(
    work: number,
    row: number,
    words: number,
    first: number,
    patterns: number,
    enumerate: boolean,
    stream: number,
  ): void;
  countSignFlips(
    counts: number,
    bounds: number,
    table: number,
    words: number,
    patterns: number,
    enumerate: boolean,
    work: number,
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

/** The first page is left to the compiler's own data. */
const FIRST_FREE_BYTE = PAGE_BYTES;

/** Every kernel has at least this much memory, which costs nothing until it is written. One that has more is not kept. */
const USUAL_BYTES = 2 ** 24;

/** A kernel with zeroed memory, and the address of a region for each of the sizes asked for. */
interface Opened<Region extends string> {
  kernel: Kernel;
  buffer: ArrayBuffer;
  at: Record<Region, number>;
}

let compiled: WebAssembly.Module | undefined;
let spare: Kernel | undefined;
/** How far into its memory each kernel's regions have reached. */
const reached = new WeakMap<Kernel, number>();

/** Its memory never grows. Growing detaches a buffer, after which V8 checks every use of every typed array on the thread. */
export function newKernel(bytes: number): Kernel {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(RESAMPLE_WASM), (byte) => byte.charCodeAt(0)));
  const memory = new WebAssembly.Memory({initial: Math.ceil(Math.max(bytes, USUAL_BYTES) / PAGE_BYTES)});
  return new WebAssembly.Instance(compiled, {env: {memory}}).exports as unknown as Kernel;
}

/** Places regions from `start` on. */
export function layOut<Region extends string>(
  bytes: Record<Region, number>,
  start = FIRST_FREE_BYTE,
): {at: Record<Region, number>; end: number} {
  const at = {} as Record<Region, number>;
  let end = start;
  for (const region in bytes) {
    at[region] = Math.ceil(end / PANEL_BYTES) * PANEL_BYTES;
    end = at[region] + bytes[region];
  }
  return {at, end};
}

export function openKernel<Region extends string>(bytes: Record<Region, number>): Opened<Region> {
  const {at, end} = layOut(bytes);
  const kernel = (end <= USUAL_BYTES && spare) || newKernel(end);
  if (kernel === spare) spare = undefined;
  const written = reached.get(kernel) ?? 0;
  reached.set(kernel, Math.max(written, end));
  new Uint8Array(kernel.memory.buffer).fill(0, FIRST_FREE_BYTE, Math.min(end, written));
  return {kernel, buffer: kernel.memory.buffer, at};
}

/** Hands a kernel back, which must not be used again. A new instance costs more than a small job does. */
export function closeKernel(kernel: Kernel): void {
  if (kernel.memory.buffer.byteLength <= USUAL_BYTES) spare = kernel;
}
