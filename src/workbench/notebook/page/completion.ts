import type {Completion, CompletionContext, CompletionResult, CompletionSource} from "@codemirror/autocomplete";
import {completionPath, scopeCompletionSource} from "@codemirror/lang-javascript";
import {contextAfter, plainName, tablesIn} from "../../../tables/sql-words.js";
import {BUILT_IN} from "../cells/kernel.js";
import {nameOf, type Table} from "../data/catalogue.js";
import {database} from "../data/sql-client.js";
import * as scope from "../scope.js";

const WORD = /^[\p{L}\p{N}_]*$/u;

/** The project's tables, and the columns of those that the query names. No rows are fetched. */
export async function completeSql(context: CompletionContext): Promise<CompletionResult | null> {
  const sql = context.state.doc.toString();
  const before = sql.slice(0, context.pos);
  const [, qualifier, word] = /(?:("[^"]*"|[\p{L}\p{N}_]+)\.)?([\p{L}\p{N}_]*)$/u.exec(before.slice(-200)) as string[];
  if (contextAfter(before) !== "code" || /^\d/.test(qualifier ?? word)) return null;
  if (!(word || qualifier || context.explicit)) return null;
  const tables = await database.tables();
  const inSchema = tables.filter(({path}) => path.length > 1 && plainName(path[0]) === qualifier?.toLowerCase());
  const options =
    inSchema.length > 0
      ? inSchema.map((table) => tableOption(table, plainName(table.path[1])))
      : [...(await columnOptions(tablesIn(sql, tables))), ...(qualifier ? [] : tables.map((one) => tableOption(one)))];
  return {from: context.pos - word.length, options, validFor: WORD};
}

function tableOption(table: Table, label = nameOf(table)): Completion {
  return {label, type: "class", boost: 1};
}

async function columnOptions(tables: Table[]): Promise<Completion[]> {
  const options = tables.map(async (table) =>
    (await table.about()).columns.map((column) => ({
      label: column,
      apply: plainName(column),
      detail: table.path.at(-1),
      type: "property",
      boost: 2,
    })),
  );
  return (await Promise.all(options)).flat();
}

/** The names in scope with their members, and the names that cells define. */
export function completeScript(defined: () => string[]): CompletionSource[] {
  const names: CompletionSource = (context) => {
    const found = completionPath(context);
    if (!found || found.path.length > 0 || !(found.name || context.explicit)) return null;
    const options = [...defined(), ...BUILT_IN].map((label) => ({label, type: "variable"}));
    return {from: context.pos - found.name.length, options, validFor: WORD};
  };
  return [names, scopeCompletionSource(Object.assign(Object.create(null), scope))];
}
