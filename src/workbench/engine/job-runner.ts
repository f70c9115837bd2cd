import type {Estimate, Exclusion} from "../../studies/estimate.js";
import {loadStudy} from "../../studies/registry.js";
import type {Job, Settings} from "../../studies/study.js";
import {filterFrame, type View} from "../../studies/view.js";
import type {Frame} from "../../tables/frame.js";

export interface Outline {
  /** Each job's stage. */
  stages: string[];
  excluded: Exclusion[];
  settings: Settings;
}

/** What a worker does. Jobs are closures, so each worker makes the same plan and is then sent job numbers. */
export class JobRunner {
  private inputs: Record<string, Frame> = {};
  private jobs: Job[] = [];

  async preload(study: string): Promise<void> {
    await loadStudy(study);
  }

  /** An input given as null is the one of that name in the previous plan. */
  async plan(
    study: string,
    inputs: Record<string, Frame | null>,
    settings: Settings,
    filters: View["filters"] = {},
  ): Promise<Outline> {
    this.inputs = Object.fromEntries(Object.entries(inputs).map(([name, frame]) => [name, frame ?? this.inputs[name]]));
    const kept = Object.entries(this.inputs).map(([name, frame]) => [name, filterFrame(frame, filters)]);
    const {jobs, ...rest} = (await loadStudy(study)).plan(Object.fromEntries(kept), settings);
    this.jobs = jobs;
    return {stages: jobs.map(({stage}) => stage), ...rest};
  }

  run(job: number): Estimate[] {
    return this.jobs[job].run();
  }
}
