import type {Database, SqlType} from "../../../tables/database.js";
import type {Frame} from "../../../tables/frame.js";
import {InputError, messageOf} from "../../../tables/input-error.js";
import {sqlName} from "../../../tables/sql.js";
import {singleStatement, wordsOf} from "../../../tables/sql-words.js";

const MAX_ROWS = 2_000_000;

/** A table's rows, on their way into the database. */
export type Content = {parquet: Uint8Array} | {frame: Frame; types?: Readonly<Record<string, SqlType>>};

const CHANGES = /^(create|insert|update|delete|drop|alter|copy|set|pragma|attach|use|install|load|begin|export)$/;

/** Runs a reader's queries. They can change no table, so a cell's result never depends on what ran before it. */
export class SqlService {
  constructor(private readonly database: Promise<Database>) {}

  async start(): Promise<void> {
    await this.database;
  }

  async load(path: readonly string[], content: Content): Promise<void> {
    const database = await this.database;
    const table = path.map(sqlName).join(".");
    if (path.length > 1) database.execute(`CREATE SCHEMA IF NOT EXISTS ${sqlName(path[0])}`);
    if ("parquet" in content) database.loadParquet(table, content.parquet);
    else database.insert(table, content.frame, content.types);
  }

  /** The `given` tables last for this query only. */
  async query(text: string, given: Record<string, Frame> = {}): Promise<Frame> {
    const database = await this.database;
    try {
      for (const [name, frame] of Object.entries(given)) database.insert(sqlName(name), frame);
      return run(database, singleStatement(text));
    } finally {
      for (const name of Object.keys(given)) database.execute(`DROP TABLE IF EXISTS ${sqlName(name)}`);
    }
  }
}

function run(database: Database, sql: string): Frame {
  const [verb] = wordsOf(sql);
  if (/^(describe|summarize|show)$/.test(verb)) return database.describe(sql);
  if (CHANGES.test(verb)) {
    throw new InputError(
      `A cell can only read, so it cannot ${verb.toUpperCase()}. To build on a result, name its cell and query it as FROM \${name}.`,
    );
  }
  let frame: Frame;
  try {
    frame = database.query(`FROM (\n${sql}\n) LIMIT ${MAX_ROWS + 1}`);
  } catch (error) {
    throw new InputError(hyphenAdvice(messageOf(error), sql) ?? inOwnLines(messageOf(error), sql));
  }
  if (frame.rowCount <= MAX_ROWS) return frame;
  throw new InputError(`The result has over ${MAX_ROWS.toLocaleString("en-US")} rows. Aggregate it, or add a LIMIT.`);
}

function hyphenAdvice(message: string, sql: string): string | undefined {
  const name = /\b(?:FROM|JOIN)\s+(\w+(?:-\w+)+)\./i.exec(sql)?.[1];
  return name && message.includes('near "-"') ? `Put double quotes round a name with a hyphen: "${name}".` : undefined;
}

/** DuckDB counts the lines that wrap the reader's query, too. */
function inOwnLines(message: string, sql: string): string {
  const line = Number(/\nLINE (\d+):/.exec(message)?.[1]) - 1;
  if (line > sql.split("\n").length) return "The query ends too early. Look for an open bracket or a missing part.";
  const located = line >= 1 ? message.replace(/\nLINE \d+:/, `\nLINE ${line}:`) : message.replace(/\nLINE \d+:.*/s, "");
  return located.replace(`\n) LIMIT ${MAX_ROWS + 1}`, "");
}
