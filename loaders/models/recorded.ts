import {countPending, type ModelRecord} from "../../src/engine/shortfall.js";
import type {Exclusion} from "../../src/study/estimate.js";
import {formatCount} from "../../src/study/format.js";
import type {Imported, Study} from "../../src/study/study.js";
import type {Row} from "../../src/tables/frame.js";
import {getOrAdd} from "../../src/tables/get-or-add.js";
import {InputError, isInputError} from "../../src/tables/input-error.js";
import {fromRecords} from "../../src/tables/raw-table.js";
import type {Call} from "./call.js";
import type {ExchangeFiles} from "./exchanges.js";
import {type CollectJob, exchangeId} from "./job.js";
import {noOutcomes, replay} from "./replay.js";
import type {Store, StoredResponse} from "./store.js";

const MOST_EXAMPLES = 10;

export interface Recorded extends Imported {
  models: ModelRecord[];
}

/** Parses an entry's stored responses into rows of its study's tables. No model is called. */
export async function readRecorded(
  study: Study,
  job: CollectJob,
  store: Store,
  exchanges?: ExchangeFiles,
): Promise<Recorded> {
  const rows = new EmittedRows(study);
  const excluded = new Map<string, Exclusion>();
  const models = new Map<string, ModelRecord>();
  const leaveOut = (table: string, reason: string): void =>
    void getOrAdd(excluded, `${table} ${reason}`, () => ({table, reason, count: 0})).count++;
  const recordOf = ({model: {name, revision}}: Call): ModelRecord =>
    getOrAdd(models, name, () => ({
      name,
      revision: String(revision),
      reported: [],
      outcomes: noOutcomes(),
      failures: [],
      pending: 0,
    }));
  await replay(job, store, {
    emit: (table, row) => rows.add(table, row as Row),
    exclude: leaveOut,
    onPending(call) {
      recordOf(call).pending++;
      leaveOut("model calls", "not collected yet");
    },
    onRecorded(call, {outcome}) {
      const response = store.get(job, call) as StoredResponse;
      const {time, reply} = response;
      exchanges?.add(exchangeId(call), response, outcome);
      const record = recordOf(call);
      const days = [...(record.days ?? []), time.slice(0, 10)].sort();
      record.days = [days[0], days[days.length - 1]];
      if (++record.outcomes[outcome] <= MOST_EXAMPLES && outcome !== "answered") record.failures.push(exchangeId(call));
      const reported = reply.model;
      if (!reported || record.reported.includes(reported)) return;
      record.reported.push(reported);
      if (record.reported.filter((name) => !call.model.also_reported_as.includes(name)).length > 1)
        record.isMixed = true;
    },
  });
  return {
    tables: rows.toTables(`the responses of ${job.entry}`),
    excluded: [...excluded.values()],
    models: [...models.values()],
  };
}

/** Which models, and when. */
export function describeRecording(models: readonly ModelRecord[]): string {
  const days = models.flatMap(({days}) => days ?? []).sort();
  const [first, last] = [days[0], days.at(-1)];
  const when = first === last ? ` on ${first}` : ` between ${first} and ${last}`;
  const pending = countPending(models);
  const missing = pending > 0 ? ` Incomplete: ${formatCount(pending)} responses are not collected yet.` : "";
  return `The replies came from ${new Intl.ListFormat("en-GB").format(models.map(({name}) => name))}${first ? when : ""}.${missing}`;
}

/** A study may refuse its rows only because most are still to come, so its message is put after that fact. */
export function withPending(error: unknown, entry: string, models: readonly ModelRecord[] = []): unknown {
  const pending = countPending(models);
  if (pending === 0 || !isInputError(error)) return error;
  return new InputError(
    `${entry} lacks ${formatCount(pending)} model responses: get them with \`recount collect\`. ` +
      `Without them it cannot be analysed (${error.message})`,
  );
}

class EmittedRows {
  /** By table, then by the columns that a row has, so that a column that it lacks gets its default. */
  private readonly tables = new Map<string, Map<string, Map<string, Row>>>();

  constructor(private readonly study: Study) {}

  add(table: string, row: Row): void {
    const schema = this.study.tables[table];
    const columns = Object.keys(schema.takesAnyColumn ? row : schema.row.shape).filter(
      (column) => row[column] !== undefined,
    );
    const layouts = getOrAdd(this.tables, table, () => new Map());
    getOrAdd(layouts, columns.join("\0"), () => new Map()).set(JSON.stringify(row, columns), row);
  }

  toTables(source: string): Imported["tables"] {
    const tables = [...this.tables].map(([table, layouts]) => [
      table,
      [...layouts].map(([columns, rows]) => {
        const raw = fromRecords(`${source} (${table})`, [...rows.values()]);
        const kept = columns.split("\0");
        return {...raw, columns: new Map([...raw.columns].filter(([column]) => kept.includes(column)))};
      }),
    ]);
    return Object.fromEntries(tables);
  }
}
