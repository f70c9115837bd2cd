import type {Study, StudyName} from "../study/study.js";
import {InputError, quoted} from "../tables/input-error.js";
import {ownStudies, type StudyModule} from "./own.js";

/** Loaded on demand, so that a page or a worker fetches one study's code only. */
const STUDIES: Record<string, () => Promise<StudyModule>> = {
  experiment: () => import("./experiment/study.js"),
  belief: () => import("./belief/study.js"),
  ratings: () => import("./ratings/study.js"),
  distortion: () => import("./distortion/study.js"),
  conformity: () => import("./conformity/study.js"),
  compare: () => import("./compare/study.js"),
};

export const STUDY_IDS = Object.keys(STUDIES);

/** A project's `collect:` can decide a study's columns, and fill in its design. */
type Named = StudyName & {collect?: Record<string, unknown>};

/** Takes a study's id, or an entry. */
export async function loadStudy(name: string | Named): Promise<Study> {
  const {study: id, design, code, collect}: Named = typeof name === "string" ? {study: name} : name;
  const loaded = await (STUDY_IDS.includes(id) ? STUDIES[id]() : ownStudies.load({study: id, code}));
  if (!loaded) throw new InputError(`There is no study ${quoted(id)}. Use ${STUDY_IDS.join(", ")}.`);
  if ("studyFor" in loaded) return loaded.studyFor(design, collect);
  if (design !== undefined)
    throw new InputError(`The ${id} study takes no \`design\`. Remove it, or use \`study: experiment\`.`);
  return loaded.study;
}
