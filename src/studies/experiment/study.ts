import {parseDesign} from "../../analysis/design.js";
import {type DesignStudy, studyOfDesign} from "../../analysis/design-study.js";

const ABOUT = {
  id: "experiment",
  title: "Experiment",
  question: "How do the outcomes differ between the models and the conditions?",
};

/** Stands in until a project or a reader gives a design. It needs a table with these four columns. */
const USUAL_DESIGN = {item: "item", factors: ["model", "condition"], outcomes: {score: "score"}};

export function studyFor(design: unknown = USUAL_DESIGN): DesignStudy {
  return studyOfDesign(ABOUT, parseDesign(design));
}
