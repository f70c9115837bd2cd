import {type RawTable, withRows} from "./raw-table.js";

/** Under its header, a Qualtrics export has a row of question texts and, since 2016, a row of import ids. */

export function isImportIdRow(row: readonly string[]): boolean {
  return /^\{\s*["']ImportId["']\s*:/.test(row[0]);
}

/** Recognises the question texts in an export that has no import ids, by how Qualtrics labels its first column. */
export function isQuestionRow([name]: readonly string[], [text]: readonly string[]): boolean {
  return /^(V1|ResponseID)$/i.test(name) ? /^Response ?ID$/i.test(text) : name === "StartDate" && text === "Start Date";
}

/** The legacy layout calls its first columns V1, V2, … and names them in the second row. Questions may share a tag. */
export function surveyHeader(header: readonly string[], questions: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return header.map((tag, column) => {
    const name = (header[0] === "V1" && tag === `V${column + 1}` && questions[column]) || tag;
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count > 1 && name !== "" ? `${name} (${count})` : name;
  });
}

/** A question's free text or display order, which sit beside its answers under like names. */
export function isSideColumn(header: string): boolean {
  return /_(TEXT|DO(_.*)?)$/.test(header);
}

/** The `Status` of a response that no participant gave, as a code or as text. */
const TRIAL_RUN = {reason: "from a survey's preview or test", status: /^(1|2|9|17|survey test|.*preview.*)$/i};
const SYNTHETIC = {reason: "from a survey's synthetic respondents", status: /^(256|.*synthetic.*)$/i};

/** Only participants' responses. Previews and tests stay where the exports hold nothing else, as when a survey is being tried out. */
export function withoutTrialRuns(tables: readonly RawTable[]): RawTable[] {
  const statuses = ({layout, columns}: RawTable): string[] =>
    Array.from(layout === "Qualtrics" ? (columns.get("Status") ?? []) : [], (status) => String(status).trim());
  const hasPeople = tables
    .flatMap(statuses)
    .some((text) => !TRIAL_RUN.status.test(text) && !SYNTHETIC.status.test(text));
  const without = (table: RawTable, {reason, status}: typeof SYNTHETIC): RawTable => {
    const own = statuses(table);
    const kept = own.flatMap((text, row) => (status.test(text) ? [] : row));
    return own.length > 0 ? withRows(table, kept, reason) : table;
  };
  return tables.map((table) => (hasPeople ? [TRIAL_RUN, SYNTHETIC] : [SYNTHETIC]).reduce(without, table));
}
