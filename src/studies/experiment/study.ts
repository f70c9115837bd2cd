import {parseDesign} from "../../analysis/design.js";
import {type DesignStudy, studyOfDesign} from "../../analysis/design-study.js";
import {collectingStudy} from "./collect/collecting-study.js";

const ABOUT = {
  id: "experiment",
  title: "Experiment",
  question: "How do the outcomes differ between the models and the conditions?",
};

/** Stands in until a project or a reader gives a design. It needs a table with these four columns. */
const USUAL_DESIGN = {item: "item", factors: ["model", "condition"], outcomes: {score: "score"}};

export function studyFor(design?: unknown, collect?: Record<string, unknown>): DesignStudy {
  if (collect) return collectingStudy(design ?? {}, collect, (full) => studyOfDesign(ABOUT, full));
  return studyOfDesign(ABOUT, parseDesign(design ?? USUAL_DESIGN));
}
