import {expect, test} from "vitest";
import {Pool} from "../../src/engine/pool.js";

const work = {study: "any", inputs: {}, settings: {resamples: 0}};

/** Workers with six jobs, each of which gives its own number. `run` may delay, hang or kill its worker. */
function poolOf(run, shares = new Array(6)) {
  const threads = [];
  const spawn = () => {
    const thread = {isTerminated: false, terminate: () => Object.assign(thread, {isTerminated: true})};
    thread.died = new Promise((die) => {
      const plan = async () => ({stages: [..."abcdef"], shares, excluded: [], settings: work.settings});
      thread.runner = {plan, run: async (job) => run(job, die, thread).then(() => [job])};
    });
    threads.push(thread);
    return thread;
  };
  return {pool: new Pool(spawn, 2), threads};
}
const forever = () => new Promise(() => {});

test("results keep the jobs' order, whichever finishes first", async () => {
  const {pool} = poolOf((job) => new Promise((resolve) => setTimeout(resolve, job === 0 ? 30 : 0)));
  expect((await pool.run(work)).results.flat()).toEqual([0, 1, 2, 3, 4, 5]);
});

test("a worker that dies fails the analysis with a message, and is replaced for the next", async () => {
  let isFirst = true;
  const {pool, threads} = poolOf(async (job, die) => {
    if (job !== 3 || !isFirst) return;
    isFirst = false;
    die("out of memory");
    await forever();
  });
  await expect(pool.run(work)).rejects.toThrow(/worker stopped \(out of memory\)\. Try again/);
  expect((await pool.run(work)).results.flat()).toEqual([0, 1, 2, 3, 4, 5]);
  expect(threads).toHaveLength(3);
});

test("a cancelled job that will not end loses its worker, and the next analysis runs", async () => {
  const controller = new AbortController();
  const {pool, threads} = poolOf(async () => {
    if (controller.signal.aborted) return;
    controller.abort();
    await forever();
  });
  const [cancelled, next] = [pool.run(work, controller.signal), pool.run(work)];
  await expect(cancelled).rejects.toThrow(/aborted/);
  expect((await next).results.flat()).toEqual([0, 1, 2, 3, 4, 5]);
  expect(threads[0].isTerminated).toBe(true);
});

test("jobs that share a preparation stay with the worker that made it, from one analysis to the next", async () => {
  const shares = [..."xyyxyx"];
  const seen = new Map();
  const {pool} = poolOf(async (job, _, thread) => seen.set(thread, new Set(seen.get(thread)).add(shares[job])), shares);
  await pool.run(work);
  await pool.run(work);
  expect([...seen.values()]).toEqual([new Set("x"), new Set("y")]);
});
