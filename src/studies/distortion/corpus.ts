import {cellAt, type Frame, type FrameOf, type Labels, toRows} from "../../tables/frame.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import type {Exclusion} from "../estimate.js";
import type {Correction, FactRow, LabelRow, MatchRow, ResponseRow, ScenarioRow, Side, UnitRow} from "./tables.js";

export interface Fact {
  id: string;
  side: Side;
  text: string;
}

export interface Scenario {
  id: string;
  /** Its place among the corpus's scenarios. */
  index: number;
  domain: string;
  facts: Fact[];
}

export interface Unit {
  id: number;
  text: string;
}

export interface Response {
  model: string;
  family: string;
  scenario: Scenario;
  condition: string;
  text: string;
  units: Unit[];
}

/** A unit that carries a fact. */
export interface Link {
  unit: Unit;
  fact: Fact;
}

export interface FramedLink extends Link {
  framing: number | null;
}

/** What one judge said of each response that it read. */
export type Verdicts<Said> = Map<Response, Said[]>;

type Keyed = FrameOf<Pick<ResponseRow, "model" | "scenario" | "condition">>;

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

const textAt = (column: Labels, row: number): string => (cellAt(column, row) as string | null) ?? "";
const keyOf = (model: string, scenario: string, condition: string): string => `${model}\0${scenario}\0${condition}`;

export const sameLink = (a: Link, b: Link): boolean => a.unit === b.unit && a.fact === b.fact;

/** The study's tables, joined into responses with their units and each judge's verdicts. */
export class Corpus {
  readonly scenarios: Scenario[];
  readonly matches = new Map<string, Verdicts<Link>>();
  readonly labels = new Map<string, Verdicts<FramedLink>>();
  readonly corrections: Correction[];
  readonly excluded: Exclusion[] = [];
  private readonly byKey = new Map<string, Response>();

  constructor(inputs: Record<string, Frame>) {
    this.scenarios = (toRows(inputs.scenarios) as unknown as ScenarioRow[]).map(({scenario, domain}, index) => ({
      id: scenario,
      index,
      domain,
      facts: [],
    }));
    const scenarios = new Map(this.scenarios.map((scenario) => [scenario.id, scenario]));
    for (const {scenario, fact, side, text} of toRows(inputs.facts) as unknown as FactRow[]) {
      scenarios.get(scenario)?.facts.push({id: fact, side: side as Side, text});
    }
    for (const {scenario: id, model, condition, family, text} of toRows(inputs.responses) as unknown as ResponseRow[]) {
      const scenario = scenarios.get(id);
      if (!scenario) continue;
      const response = {model, family: family as string, scenario, condition, text: text ?? "", units: []};
      this.byKey.set(keyOf(model, id, condition), response);
    }
    const units = inputs.units as FrameOf<UnitRow>;
    this.forEachRow("units", units, ({units: own}, row) => {
      own.push({id: units.columns.unit[row], text: textAt(units.columns.text, row)});
    });
    const labels = inputs.labels as FrameOf<LabelRow>;
    const unknown = this.gather("matches", inputs.matches as FrameOf<MatchRow>, this.matches, (link) => link);
    const stray = this.gather("labels", labels, this.labels, ({unit, fact}, row) => ({
      unit,
      fact,
      framing: labels.columns.framing[row],
    }));
    this.corrections = toRows(inputs.corrections) as unknown as Correction[];
    const usedFacts = this.scenarios.reduce((total, {facts}) => total + facts.length, 0);
    this.excluded.push(
      {table: "facts", reason: "of scenarios outside the filters", count: inputs.facts.rowCount - usedFacts},
      {
        table: "responses",
        reason: "to scenarios outside the filters",
        count: inputs.responses.rowCount - this.byKey.size,
      },
      {table: "matches", reason: "naming a fact that the scenario lacks", count: unknown},
      {table: "labels", reason: "naming a unit or a fact that does not exist", count: stray},
    );
  }

  get responses(): Response[] {
    return [...this.byKey.values()];
  }

  find(model: string, scenario: string, condition: string): Response | undefined {
    return this.byKey.get(keyOf(model, scenario, condition));
  }

  /** Rows come in key order, so a response is looked up once for all of its rows. */
  private forEachRow(
    table: string,
    {rowCount, columns}: Keyed,
    visit: (response: Response, row: number) => void,
  ): void {
    const key = [columns.model, columns.scenario, columns.condition];
    const [model, scenario, condition] = key.map(({codes}) => codes);
    let response: Response | undefined;
    let count = 0;
    for (let row = 0; row < rowCount; row++) {
      if (
        model[row] !== model[row - 1] ||
        scenario[row] !== scenario[row - 1] ||
        condition[row] !== condition[row - 1]
      ) {
        response = this.find(textAt(key[0], row), textAt(key[1], row), textAt(key[2], row));
      }
      if (response) visit(response, row);
      else count++;
    }
    this.excluded.push({table, reason: "of responses outside the filters", count});
  }

  /** Returns how many rows name no known unit and fact. */
  private gather<Said>(
    name: string,
    table: Keyed & FrameOf<Pick<MatchRow, "judge" | "unit" | "fact">>,
    into: Map<string, Verdicts<Said>>,
    read: (link: Link, row: number) => Said,
  ): number {
    const {judge, unit, fact} = table.columns;
    let unknown = 0;
    this.forEachRow(name, table, (response, row) => {
      const said = getOrAdd(
        getOrAdd(into, textAt(judge, row), () => new Map()),
        response,
        () => [],
      );
      if (fact.codes[row] < 0) return;
      const link = linkIn(response, unit[row], textAt(fact, row));
      if (link) said.push(read(link, row));
      else unknown++;
    });
    return unknown;
  }
}

export function linkIn({units, scenario}: Response, unitId: number, factId: string): Link | undefined {
  const unit = units[unitId - 1]?.id === unitId ? units[unitId - 1] : units.find(({id}) => id === unitId);
  const fact = scenario.facts.find(({id}) => id === factId);
  return unit && fact && {unit, fact};
}
