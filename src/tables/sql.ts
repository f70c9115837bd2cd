/** Every name and value that reaches SQL goes through one of these, so that users' text stays text. */
export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function sqlValue(value: string | number): string {
  if (typeof value === "number") return String(value);
  // A NUL would end the statement early on its way into the engine.
  return `'${value.replaceAll("'", "''").replaceAll("\0", "' || chr(0) || '")}'`;
}

export function sqlIn(column: string, values: readonly (string | number)[]): string {
  if (values.length === 0) return "false";
  if (values.length === 1) return `${sqlName(column)} = ${sqlValue(values[0])}`;
  return `${sqlName(column)} IN (${values.map(sqlValue).join(", ")})`;
}
