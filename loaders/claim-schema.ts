import {type Document, isNode, isPair, isScalar, visit} from "yaml";
import * as z from "zod";
import {type Claim, macroStem} from "../src/publish/claims/claim.js";
import {PHRASES, readCount, readPhrase, readPrinted, readStatement} from "../src/publish/claims/printed.js";
import {PRESETS} from "../src/study/settings.js";
import {quoted} from "../src/tables/input-error.js";

/** An editor sees numbers here, but `keepClaimsAsTyped` has made text of them all. */
const text = z.union([z.string(), z.number(), z.boolean()]);
const readable = (read: (text: string) => unknown, remedy: string): typeof text =>
  text.refine((value) => read(String(value)) !== undefined, remedy);

const statement = readable(readStatement, "write a number such as 0.50, 11.7% or 3.1 pp, or a bound such as < 0.05");
const keys = z.record(z.string(), text);
const values = z.union([text, z.array(text)]).transform((given) => [given].flat().map(String));

export const filtersSchema = z.record(
  z.string(),
  z.union(
    [
      z.strictObject({only: values.refine(({length}) => length > 0, "list at least one")}),
      z.strictObject({without: values}),
    ],
    "write {only: […]} or {without: […]}",
  ),
);
const INTERVAL = `write both ends, as [4.9, 17.9], or one of: ${PHRASES.map((phrase) => `${phrase} 0`).join(", ")}`;

const fields = z
  .strictObject({
    id: z
      .string()
      .regex(/^[a-z][\w-]*$/i, "start with a letter, and use letters, digits, - and _")
      .describe("Names the claim in reports, in pages and in its LaTeX macros."),
    where: text.describe("Where the paper prints it, such as Table 3."),
    says: z.string().describe("The paper's own words."),
    study: z.string().describe("A study's name in this project; needed where there are several."),
    preset: z.enum(PRESETS),
    settings: z.record(z.string(), z.unknown()),
    filters: filtersSchema,
    measure: z.string(),
    by: keys.describe("Enough keys to pick out one estimate."),
    value: statement.describe("As printed: its digits set the tolerance."),
    interval: z.union(
      [z.tuple([readable(readPrinted, INTERVAL), readable(readPrinted, INTERVAL)]), readable(readPhrase, INTERVAL)],
      INTERVAL,
    ),
    n: readable(readCount, "write a count such as 160, or a range such as 153-160"),
    p: statement,
    q: statement,
    above: keys.describe("The keys that lead to an estimate which this one exceeds."),
    below: keys.describe("The keys that lead to an estimate which exceeds this one."),
  })
  .partial();

export const claimSchema = fields.extend({
  each: z.array(fields).min(1).optional().describe("Claims that share the fields given beside this list."),
});

type ClaimSpec = z.infer<typeof claimSchema>;

/** YAML reads 0.50 as 0.5 and the key 007 as 7. Only settings need their types. */
export function keepClaimsAsTyped(document: Document): void {
  const claims = document.get("claims", true);
  if (!isNode(claims)) return;
  visit(claims, (_, node) => {
    if (isPair(node) && String(node.key) === "settings") return visit.SKIP;
    if (isScalar(node) && node.value !== null) node.value = node.source ?? node.value;
    return undefined;
  });
}

const STATEMENTS = ["value", "interval", "p", "q", "above", "below"] as const;

/** Spreads each group's shared fields, and gives every claim an id of its own. */
export function toClaims(
  specs: readonly ClaimSpec[],
  entries: readonly string[],
  failAt: (keys: PropertyKey[], problem: string) => Error,
): Claim[] {
  const flat = specs.flatMap(({each, ...shared}, index) =>
    (each ?? [{}]).map((own, place) => ({
      path: each ? ["claims", index, "each", place] : ["claims", index],
      spec: {...shared, ...own, by: {...shared.by, ...own.by}, settings: {...shared.settings, ...own.settings}},
    })),
  );
  const chosen = new Set(flat.flatMap(({spec: {id}}) => (id ? macroStem(id) : [])));
  const taken = new Set<string>();
  return flat.map(({path, spec: {study, preset, settings, filters = {}, ...spec}}) => {
    const entry = study ?? (entries.length === 1 ? entries[0] : "");
    if (!entries.includes(entry)) throw failAt([...path, "study"], `name one of the studies: ${entries.join(", ")}`);
    if (!spec.where) throw failAt(path, "say `where` the paper prints it, such as Table 3");
    if (!spec.measure) throw failAt(path, "name its `measure`");
    if (!STATEMENTS.some((key) => key in spec)) throw failAt(path, `give at least one of: ${STATEMENTS.join(", ")}`);
    const stem = [spec.measure, ...Object.values(spec.by)]
      .join("-")
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join("-");
    let id = spec.id ?? stem ?? "claim";
    const isFree = (): boolean => !taken.has(macroStem(id)) && (id === spec.id || !chosen.has(macroStem(id)));
    if (spec.id && !isFree()) throw failAt([...path, "id"], `${quoted(id)} is taken, if case, - and _ are ignored`);
    for (let copy = 2; !isFree(); copy++) id = `${stem}-${copy}`;
    taken.add(macroStem(id));
    return {...spec, id, entry, view: {preset, settings, filters}} as Claim;
  });
}
