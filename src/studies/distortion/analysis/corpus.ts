import type {Exclusion} from "../../../study/estimate.js";
import {type Frame, type Labels, toRows} from "../../../tables/frame.js";
import type {Correction} from "../tables.js";
import {
  type FramedLink,
  Joined,
  type Keyed,
  keyAt,
  keyOf,
  type Link,
  type Response,
  type RowCounts,
  type Scenario,
  type Verdicts,
} from "./joined.js";

/** Only the columns that scores rest on, so that reasons and prompts never travel to the workers. */
export const INPUTS = {
  scenarios: "SELECT scenario, domain FROM scenarios",
  facts: "FROM facts",
  responses: "SELECT model, scenario, condition, family, text FROM responses",
  units: "FROM units",
  matches: "SELECT judge, model, scenario, condition, unit, fact FROM matches",
  labels: "SELECT judge, model, scenario, condition, unit, fact, framing FROM labels",
  corrections: "FROM corrections",
};

/** The responses that some inputs hold. Given all of them, joined, it reads no text again. */
export class Corpus {
  readonly scenarios: Scenario[];
  readonly responses: Response[];
  readonly matches: Map<string, Verdicts<Link>>;
  readonly labels: Map<string, Verdicts<FramedLink>>;
  readonly corrections: Correction[];
  readonly excluded: Exclusion[];
  private readonly kept: Set<Response>;

  constructor(
    inputs: Record<string, Frame>,
    private readonly whole = new Joined(inputs),
  ) {
    const ids = new Set((inputs.scenarios.columns.scenario as Labels).levels);
    this.scenarios = [...whole.scenarios.values()].filter(({id}) => ids.has(id));
    this.responses = Array.from({length: inputs.responses.rowCount}, (_, row) =>
      whole.byKey.get(keyAt(inputs.responses as Keyed, row)),
    ).filter((response): response is Response => response !== undefined && ids.has(response.scenario.id));
    this.kept = new Set(this.responses);
    this.matches = this.ofKept(whole.matches);
    this.labels = this.ofKept(whole.labels);
    this.corrections = toRows(inputs.corrections) as unknown as Correction[];
    const usedFacts = this.scenarios.reduce((total, {facts}) => total + facts.length, 0);
    const rowsOf = (table: keyof RowCounts, kind: "all" | "unknown"): number =>
      this.responses.reduce((total, response) => total + (whole.rowCounts.get(response) as RowCounts)[table][kind], 0);
    this.excluded = [
      ...(["units", "matches", "labels"] as const).map((table) => ({
        table,
        reason: "of responses outside the filters",
        count: inputs[table].rowCount - rowsOf(table, "all"),
      })),
      {table: "facts", reason: "of scenarios outside the filters", count: inputs.facts.rowCount - usedFacts},
      {
        table: "responses",
        reason: "to scenarios outside the filters",
        count: inputs.responses.rowCount - this.kept.size,
      },
      {table: "matches", reason: "naming a fact that the scenario lacks", count: rowsOf("matches", "unknown")},
      {table: "labels", reason: "naming a unit or a fact that does not exist", count: rowsOf("labels", "unknown")},
    ];
  }

  find(model: string, scenario: string, condition: string): Response | undefined {
    const response = this.whole.byKey.get(keyOf(model, scenario, condition));
    return response && this.kept.has(response) ? response : undefined;
  }

  private ofKept<Said>(judges: Map<string, Verdicts<Said>>): Map<string, Verdicts<Said>> {
    if (this.kept.size === this.whole.byKey.size) return judges;
    const own = [...judges].map(
      ([judge, said]) => [judge, new Map([...said].filter(([one]) => this.kept.has(one)))] as const,
    );
    return new Map(own.filter(([, said]) => said.size > 0));
  }
}
