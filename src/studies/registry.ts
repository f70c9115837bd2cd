import type {Study, StudyName} from "../study/study.js";
import {InputError, quoted} from "../tables/input-error.js";

/** Loaded on demand, so that a page or a worker fetches one study's code only. */
const STUDIES: Record<string, () => Promise<{study: Study} | {studyFor(design?: unknown): Study}>> = {
  experiment: () => import("./experiment/study.js"),
  belief: () => import("./belief/study.js"),
  ratings: () => import("./ratings/study.js"),
  distortion: () => import("./distortion/study.js"),
  conformity: () => import("./conformity/study.js"),
  compare: () => import("./compare/study.js"),
};

export const STUDY_IDS = Object.keys(STUDIES);

/** Takes a study's id, or an entry. */
export async function loadStudy(name: string | StudyName): Promise<Study> {
  const {study: id, design} = typeof name === "string" ? {study: name} : name;
  if (!STUDY_IDS.includes(id)) throw new InputError(`There is no study ${quoted(id)}. Use ${STUDY_IDS.join(", ")}.`);
  const loaded = await STUDIES[id]();
  if ("studyFor" in loaded) return loaded.studyFor(design);
  if (design !== undefined)
    throw new InputError(`The ${id} study takes no \`design\`. Remove it, or use \`study: experiment\`.`);
  return loaded.study;
}
