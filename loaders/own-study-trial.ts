import type {Analysis, Engine} from "../src/engine/engine.js";
import type {Entry} from "../src/engine/entry.js";
import {loadStudy} from "../src/studies/registry.js";
import {findingOf} from "../src/study/figure.js";
import {groupBy} from "../src/study/group.js";
import {withFilters} from "../src/study/view.js";
import {messageOf, quoted} from "../src/tables/input-error.js";
import {mistakeInPart} from "./own-study.js";

/** Runs the parts of a project's own study that only a page would, so that their mistakes stop the build. */
export async function tryOwnStudy(code: string, entry: Entry, analysis: Analysis, engine: Engine): Promise<void> {
  const study = await loadStudy(entry);
  const {estimates, settings} = analysis;
  for (const [measure, [first]] of groupBy(estimates, (one) => one.measure)) {
    if (!Object.hasOwn(study.measures, measure))
      throw mistakeInPart(code, "measures", `an estimate has the measure ${quoted(measure)}. Add it to \`measures\``);
    for (const {sql} of study.evidence(first, settings, estimates)) {
      try {
        engine.rows(withFilters(study, entry.name, {}, sql), 0);
      } catch (error) {
        throw mistakeInPart(
          code,
          "evidence",
          `the SQL of \`evidence\` failed. Correct it.\n${sql}\n${messageOf(error).split("\n")[0]}`,
        );
      }
    }
  }
  for (const figure of Object.values(study.figures)) findingOf(figure, estimates, settings);
}
