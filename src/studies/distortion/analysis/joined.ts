import {type Frame, type FrameOf, textAt, toRows} from "../../../tables/frame.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import type {FactRow, LabelRow, MatchRow, ResponseRow, ScenarioRow, Side, UnitRow} from "../tables.js";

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

export type Keyed = FrameOf<Pick<ResponseRow, "model" | "scenario" | "condition">>;

export const keyOf = (model: string | null, scenario: string | null, condition: string | null): string =>
  `${model}\0${scenario}\0${condition}`;

export const keyAt = ({columns: {model, scenario, condition}}: Keyed, row: number): string =>
  keyOf(textAt(model, row), textAt(scenario, row), textAt(condition, row));

export const sameLink = (a: Link, b: Link): boolean => a.unit === b.unit && a.fact === b.fact;

/** A response's rows in each table that is keyed by response, and how many of them name nothing that it has. */
export type RowCounts = Record<"units" | "matches" | "labels", {all: number; unknown: number}>;

/** Every response, with its units and each judge's verdicts. */
export class Joined {
  readonly scenarios: Map<string, Scenario>;
  readonly matches = new Map<string, Verdicts<Link>>();
  readonly labels = new Map<string, Verdicts<FramedLink>>();
  readonly byKey = new Map<string, Response>();
  readonly rowCounts = new Map<Response, RowCounts>();

  constructor(inputs: Record<string, Frame>) {
    const listed = toRows(inputs.scenarios) as unknown as ScenarioRow[];
    this.scenarios = new Map(listed.map(({scenario: id, domain}, index) => [id, {id, index, domain, facts: []}]));
    for (const {scenario, fact, side, text} of toRows(inputs.facts) as unknown as FactRow[]) {
      this.scenarios.get(scenario)?.facts.push({id: fact, side: side as Side, text});
    }
    for (const {scenario: id, model, condition, family, text} of toRows(inputs.responses) as unknown as ResponseRow[]) {
      const scenario = this.scenarios.get(id);
      if (!scenario) continue;
      const response = {model, family: family as string, scenario, condition, text: text ?? "", units: []};
      this.byKey.set(keyOf(model, id, condition), response);
      this.rowCounts.set(response, {
        units: {all: 0, unknown: 0},
        matches: {all: 0, unknown: 0},
        labels: {all: 0, unknown: 0},
      });
    }
    const units = inputs.units as FrameOf<UnitRow>;
    this.forEachRow("units", units, ({units: own}, row) => {
      own.push({id: units.columns.unit[row], text: textAt(units.columns.text, row) ?? ""});
      return true;
    });
    const labels = inputs.labels as FrameOf<LabelRow>;
    this.gather("matches", inputs.matches as FrameOf<MatchRow>, this.matches, (link) => link);
    this.gather("labels", labels, this.labels, ({unit, fact}, row) => ({
      unit,
      fact,
      framing: labels.columns.framing[row],
    }));
  }

  /** Rows come in key order, so a response is looked up once for all of its rows. `visit` says if it knew the row. */
  private forEachRow(table: keyof RowCounts, frame: Keyed, visit: (response: Response, row: number) => boolean): void {
    const [model, scenario, condition] = [
      frame.columns.model.codes,
      frame.columns.scenario.codes,
      frame.columns.condition.codes,
    ];
    let response: Response | undefined;
    for (let row = 0; row < frame.rowCount; row++) {
      const isSame =
        model[row] === model[row - 1] && scenario[row] === scenario[row - 1] && condition[row] === condition[row - 1];
      if (!isSame) response = this.byKey.get(keyAt(frame, row));
      if (!response) continue;
      const counts = (this.rowCounts.get(response) as RowCounts)[table];
      counts.all++;
      if (!visit(response, row)) counts.unknown++;
    }
  }

  private gather<Said>(
    name: keyof RowCounts,
    table: Keyed & FrameOf<Pick<MatchRow, "judge" | "unit" | "fact">>,
    into: Map<string, Verdicts<Said>>,
    read: (link: Link, row: number) => Said,
  ): void {
    const {judge, unit, fact} = table.columns;
    this.forEachRow(name, table, (response, row) => {
      const said = getOrAdd(
        getOrAdd(into, textAt(judge, row) ?? "", () => new Map()),
        response,
        () => [],
      );
      if (fact.codes[row] < 0) return true;
      const link = linkIn(response, unit[row], fact.levels[fact.codes[row]]);
      if (link) said.push(read(link, row));
      return link !== undefined;
    });
  }
}

export function linkIn({units, scenario}: Response, unitId: number, factId: string): Link | undefined {
  const unit = units[unitId - 1]?.id === unitId ? units[unitId - 1] : units.find(({id}) => id === unitId);
  const fact = scenario.facts.find(({id}) => id === factId);
  return unit && fact && {unit, fact};
}
