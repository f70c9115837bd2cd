import * as z from "zod";

/**
 * One published table. In `row`, `.optional()` or `.default()` lets a column be absent, `.nullable()` lets a cell be
 * blank, and `.nullish()` allows both. Columns are text or numbers; a list gets a table of its own.
 */
export interface TableSchema<Shape extends z.ZodObject = z.ZodObject> {
  description: string;
  row: Shape;
  /** The columns that identify a row. Published rows are sorted by them, so input order never matters. */
  key: readonly string[];
  /** Lets rows share a key. The key should then hold every column, so that their order is still fixed. */
  allowsRepeats?: boolean;
  /** How many rows the database and the heap have room for. */
  mostRows?: number;
  /** An optional table that no source fills is published with no rows. */
  optional?: boolean;
  /** A protocol reads or writes columns beyond those of `row`. It reads them as text, with rows in the file's order. */
  takesAnyColumn?: boolean;
}

/** An id or a category. Free text that must keep its spaces is a plain `z.string()`. */
export const label = z.string().trim().min(1);

/** Also reads true, false, yes and no. A number with `.meta({readsScores: true})` reads those, words such as pass, and percentages. */
export const flag = z.int().min(0).max(1).meta({flag: true});

export type ColumnKind = "text" | "integer" | "number" | "flag";

export function kindOf(column: z.core.$ZodType): ColumnKind {
  if (column instanceof z.ZodOptional || column instanceof z.ZodNullable || column instanceof z.ZodDefault) {
    return kindOf(column.unwrap());
  }
  if (!(column instanceof z.ZodNumber)) return "text";
  if (column.meta()?.flag) return "flag";
  return column.format?.includes("int") ? "integer" : "number";
}

export function requiredColumns(schema: TableSchema): string[] {
  return Object.keys(schema.row.shape).filter((name) => !schema.row.shape[name].safeParse(undefined).success);
}

/** The columns that are published as 64-bit integers, each with that type's name in SQL. */
export function wholeNumbersOf({row}: Pick<TableSchema, "row">): Record<string, "BIGINT"> {
  const whole = Object.keys(row.shape).filter((name) => !["text", "number"].includes(kindOf(row.shape[name])));
  return Object.fromEntries(whole.map((name) => [name, "BIGINT"]));
}
