import {randomInt} from "node:crypto";
import {setTimeout} from "node:timers/promises";
import {median} from "d3";
import type {Locator} from "playwright-core";

/** Fresh on every run, so that nothing can be tuned to the data. BENCH_SEED repeats a run. */
export const SEED = Number(process.env.BENCH_SEED ?? randomInt(1_000_000));

export async function timed<Result>(work: () => Result | Promise<Result>): Promise<{result: Result; seconds: number}> {
  const start = performance.now();
  const result = await work();
  return {result, seconds: (performance.now() - start) / 1000};
}

const [LOOK_EVERY_MS, GIVE_UP_MS] = [40, 120_000];

/** Playwright's own wait soon looks only twice a second, which would add up to half a second to a time. */
export async function untilShown(locator: Locator): Promise<void> {
  const deadline = performance.now() + GIVE_UP_MS;
  while (!(await locator.isVisible())) {
    if (performance.now() > deadline) throw new Error(`The page never showed ${locator}.`);
    await setTimeout(LOOK_EVERY_MS);
  }
}

/** Takes each measurement in turn, `rounds` times over, so that drift in the machine affects all alike. */
export async function medians<Name extends string>(
  rounds: number,
  measurements: Record<Name, (round: number) => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const series = (Object.keys(measurements) as Name[]).map((name) => ({name, values: [] as number[]}));
  for (let round = 0; round < rounds; round++) {
    for (const {name, values} of series) values.push(await measurements[name](round));
  }
  return Object.fromEntries(series.map(({name, values}) => [name, median(values)])) as Record<Name, number>;
}

/** One line of results, with its ratio to a baseline that was timed in the same run. */
export function report(work: string, seconds: number, baseline?: {name: string; seconds: number}): void {
  const ratio =
    baseline && `${(baseline.seconds / seconds).toFixed(1)}x ${baseline.name} (${baseline.seconds.toFixed(3)} s)`;
  console.log(`  ${work.padEnd(64)}${seconds.toFixed(3).padStart(9)} s  ${ratio ?? ""}`.trimEnd());
}
