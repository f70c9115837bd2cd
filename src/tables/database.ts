import type {DuckDBBindings, DuckDBConnection} from "@duckdb/duckdb-wasm/blocking";
import {type Table, tableToIPC} from "apache-arrow";
import {hash32} from "../stats/hash.js";
import {fromArrow, toArrow} from "./arrow.js";
import {type Frame, toRows} from "./frame.js";
import {sqlName, sqlValue} from "./sql.js";

export type SqlType = "VARCHAR" | "BIGINT" | "DOUBLE" | "FLOAT" | "BOOLEAN" | "DATE" | "TIME" | "TIMESTAMP";

const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DOUBLE|FLOAT|BOOLEAN|DECIMAL\(\d+,\d+\))$/;

/** A copy is quicker to query, but takes 16 bytes for each cell of text. */
const MOST_ROWS_COPIED = 500_000;
const MOST_BYTES_COPIED = 16 * 2 ** 20;

/** The one module that talks to DuckDB. It blocks its thread, so a browser keeps it in a worker. */
export class Database {
  readonly #engine: DuckDBBindings;
  #connection!: DuckDBConnection;

  constructor(engine: DuckDBBindings) {
    this.#engine = engine;
    this.reset();
  }

  /** Starts an empty, unlocked database in the engine that is already loaded. */
  reset(): void {
    this.#connection?.close();
    this.#engine.dropFiles();
    this.#engine.open({query: {castBigIntToDouble: true, castDecimalToDouble: true}});
    this.#connection = this.#engine.connect();
  }

  /** Stops SQL from reaching files and URLs until the next reset. Parquet can then not be read. */
  lock(): void {
    this.execute("SET enable_external_access = false; SET lock_configuration = true");
  }

  execute(sql: string): void {
    this.#connection.query(sql);
  }

  /** `table` is SQL, so that it can name a schema. `types` casts columns from the frame's VARCHAR or DOUBLE. */
  insert(table: string, frame: Frame, types: Readonly<Record<string, SqlType>> = {}): void {
    // Positional names, because the engine would reject or merge headers that differ only in case.
    const names = Object.keys(frame.columns);
    const columns = Object.fromEntries(names.map((name, index) => [`c${index}`, frame.columns[name]]));
    // `insertArrowTable` silently creates nothing when given a table from another copy of Arrow.
    const stream = tableToIPC(toArrow({...frame, columns}), "stream");
    this.#connection.insertArrowFromIPCStream(stream, {name: "_incoming"});
    const cast = (name: string): string => (Object.hasOwn(types, name) ? `::${types[name]}` : "");
    const select = names.map((name, index) => `c${index}${cast(name)} AS ${sqlName(name)}`);
    try {
      this.execute(`CREATE OR REPLACE TABLE ${table} AS SELECT ${select.join(", ")} FROM _incoming`);
    } finally {
      this.execute("DROP TABLE _incoming");
    }
  }

  loadParquet(table: string, bytes: Uint8Array): void {
    const name = "transfer.parquet";
    this.#engine.registerFileBuffer(name, bytes);
    try {
      this.execute(`CREATE OR REPLACE TABLE ${table} AS FROM read_parquet(${sqlValue(name)})`);
    } finally {
      this.#engine.dropFile(name);
    }
  }

  /** As `loadParquet`, but a large table stays compressed and is read in place, so it is lost to a locked database. */
  attachParquet(table: string, bytes: Uint8Array): void {
    const name = `attached-${hash32(table)}-${table.replace(/\W/g, "")}.parquet`;
    const rows = `FROM read_parquet(${sqlValue(name)})`;
    this.#engine.registerFileBuffer(name, bytes);
    const [count] = this.query(`SELECT count(*) AS n ${rows}`).columns.n as Float64Array;
    const isCopied = count <= MOST_ROWS_COPIED && bytes.length <= MOST_BYTES_COPIED;
    this.execute(`CREATE ${isCopied ? "TABLE" : "VIEW"} ${table} AS ${rows}`);
    if (isCopied) this.#engine.dropFile(name);
  }

  /** Numbers and booleans come back as doubles, all else as text. With `exactIntegers`, 64-bit integers are text too. */
  query(sql: string, {exactIntegers = false} = {}): Frame {
    return this.#withResult(sql, () => {
      const fields = toRows(fromArrow(this.#connection.query("SELECT name, type FROM pragma_table_info('_result')")));
      const select = fields.map((field) => {
        const [name, type] = [sqlName(String(field.name)), String(field.type)];
        const isNumber = NUMERIC.test(type) && !(exactIntegers && /BIGINT|HUGEINT/.test(type));
        return `${name}::${isNumber ? "DOUBLE" : "VARCHAR"} AS ${name}`;
      });
      return fromArrow(this.#connection.query(`SELECT ${select.join(", ")} FROM _result`) as Table);
    });
  }

  /** For DESCRIBE, SUMMARIZE and SHOW, which cannot be part of a query. */
  describe(statement: string): Frame {
    return fromArrow(this.#connection.query(statement) as Table);
  }

  /** A plain SELECT can swallow an error and return the rows so far. Storing the result first makes it throw. */
  #withResult<Result>(sql: string, read: () => Result): Result {
    this.execute(`CREATE OR REPLACE TEMP TABLE _result AS ${sql}`);
    try {
      return read();
    } finally {
      this.execute("DROP TABLE _result");
    }
  }
}
