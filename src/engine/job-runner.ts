import {loadStudy} from "../studies/registry.js";
import type {Estimate, Exclusion} from "../study/estimate.js";
import type {Job, Settings, StudyName} from "../study/study.js";
import {filterFrame, type View} from "../study/view.js";
import type {Frame} from "../tables/frame.js";
import type {Excerpt} from "../tables/read-published.js";
import {type Parcel, unpack} from "./parcel.js";

/** Some of the analysis's stages, or one of the study's checks in its place. */
export type Part = {stages: readonly string[]} | {check: string};

export interface Order extends StudyName {
  settings: Settings;
  /** Those that the inputs have not been through yet. */
  filters?: View["filters"];
  part?: Part;
}

/** How many times a check's figure is redrawn while it runs. */
const CHECK_STEPS = 16;

export interface Outline {
  /** Each job's stage. */
  stages: string[];
  shares: Job["shares"][];
  excluded: Exclusion[];
  /** By input, how many rows the order's filters dropped. */
  filteredOut: Record<string, number>;
  settings: Settings;
}

/** What a worker does. Jobs are closures, so each worker makes the same plan and is then sent job numbers. */
export class JobRunner {
  private inputs: Record<string, Frame> = {};
  private jobs: Job[] = [];

  async preload(name: string | StudyName, isIdle: boolean): Promise<void> {
    const study = await loadStudy(name);
    if (isIdle) study.warmUp?.();
  }

  /** The columns go back as copies. Handing them over would detach buffers, which slows every typed array here. */
  async decode(excerpt: Excerpt): Promise<Frame> {
    return (await import("../tables/read-published.js")).readPublished(excerpt);
  }

  /** An input with no parcel is the one of that name in the previous plan. */
  async plan(
    {settings, filters = {}, part, ...name}: Order,
    inputs: string[],
    parcels: Record<string, Parcel>,
  ): Promise<Outline> {
    this.inputs = Object.fromEntries(
      inputs.map((name) => [name, parcels[name] ? unpack(parcels[name]) : this.inputs[name]]),
    );
    const kept = Object.fromEntries(
      Object.entries(this.inputs).map(([name, frame]) => [name, filterFrame(frame, filters)]),
    );
    const study = await loadStudy(name);
    const {jobs, ...rest} = study.plan(kept, settings, this.inputs, filters);
    if (part && "check" in part) {
      const runs = study.checks?.[part.check].jobs(kept, settings) ?? [];
      this.jobs = runs.map((run, index) => ({run, stage: String(Math.floor((CHECK_STEPS * index) / runs.length))}));
    } else {
      this.jobs = jobs.filter(({stage}) => part?.stages.includes(stage) ?? true);
    }
    const dropped = Object.entries(kept).map(([input, {rowCount}]) => [input, this.inputs[input].rowCount - rowCount]);
    return {
      stages: this.jobs.map(({stage}) => stage),
      shares: this.jobs.map(({shares}) => shares),
      filteredOut: Object.fromEntries(dropped),
      ...rest,
    };
  }

  run(job: number): Estimate[] {
    return this.jobs[job].run();
  }
}
