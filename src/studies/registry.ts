import type {Study} from "../study/study.js";
import {InputError, quoted} from "../tables/input-error.js";

/** Loaded on demand, so that a page or a worker fetches one study's code only. */
const STUDIES: Record<string, () => Promise<{study: Study}>> = {
  belief: () => import("./belief/study.js"),
  ratings: () => import("./ratings/study.js"),
  distortion: () => import("./distortion/study.js"),
  conformity: () => import("./conformity/study.js"),
  compare: () => import("./compare/study.js"),
};

export const STUDY_IDS = Object.keys(STUDIES);

export async function loadStudy(id: string): Promise<Study> {
  if (!STUDY_IDS.includes(id)) throw new InputError(`There is no study ${quoted(id)}. Use ${STUDY_IDS.join(", ")}.`);
  return (await STUDIES[id]()).study;
}
