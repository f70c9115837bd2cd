// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has real 64-bit integers.

/** SplitMix64's output function (Steele, Lea and Flood, 2014). */
export function mix(state: u64): u64 {
  const a = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  const b = (a ^ (a >> 27)) * 0x94d049bb133111eb;
  return b ^ (b >> 31);
}

/** What SplitMix64 adds to its state before each output. */
export const STEP: u64 = 0x9e3779b97f4a7c15;

/** The generator starts from (stream, replicate) alone, so no replicate depends on which ran before it. */
export function startOf(stream: u32, replicate: u32): u64 {
  return mix((u64(stream) << 32) | u64(replicate));
}

/** Draws `units` times from `units` with replacement and stores each unit's count as a byte. */
export function drawCounts(counts: usize, units: u32, stream: u32, replicate: u32): void {
  memory.fill(counts, 0, units);
  let state = startOf(stream, replicate);
  for (let left = i32(units); left > 0; left -= 2) {
    state += STEP;
    const bits = mix(state);
    const first = counts + usize(((bits >> 32) * u64(units)) >> 32);
    store<u8>(first, load<u8>(first) + 1);
    const second = counts + usize(((bits & 0xffffffff) * u64(units)) >> 32);
    store<u8>(second, load<u8>(second) + u8(left > 1));
  }
}
