import type {Study, StudyName} from "../study/study.js";

/** What a study.ts exports: the study or, where it is made from an entry's `design:`, the function that makes it. */
export type StudyModule = {study: Study} | {studyFor(design?: unknown, collect?: Record<string, unknown>): Study};

/**
 * Loads a study from the user's project. Node sets this in loaders/own-study-module.ts, and a site's bundle has its own
 * version of this file, from site/code.ts.
 */
export const ownStudies: {load(name: StudyName): Promise<StudyModule> | undefined} = {load: () => undefined};
