import {deflateSync, inflateSync, strFromU8, strToU8} from "fflate";
import * as z from "zod";
import {InputError} from "../../../tables/input-error.js";

export const KINDS = {sql: "SQL", js: "JavaScript", md: "Markdown"} as const;
export type Kind = keyof typeof KINDS;

const FORMAT = "recount-notebook";
const VERSION = 1;
export const MAX_CELLS = 500;
export const MAX_FILE_BYTES = 2_000_000;
const MAX_LINK_LENGTH = 60_000;

export const cellSchema = z.object({
  kind: z.enum(Object.keys(KINDS) as Kind[]),
  source: z.string(),
  /** What other cells call an SQL cell's rows. */
  name: z.string().optional(),
  /** What the reader has set the cell's controls to. */
  controls: z.record(z.string(), z.union([z.string(), z.boolean()])).optional(),
});

export const fileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  cells: z.array(cellSchema).max(MAX_CELLS),
});

export const HEADER = {format: FORMAT, version: VERSION} as const;

export type CellText = z.infer<typeof cellSchema>;
export type ControlValues = NonNullable<CellText["controls"]>;

/** The id tells a cell from its neighbours in this browser, and is no part of a file. */
export type NotebookCell = CellText & {id: string};

/** The first heading. */
export function titleOf(cells: readonly CellText[]): string {
  const headings = cells.map(({kind, source}) => kind === "md" && /^#+ +(\S(?:.*\S)?)/m.exec(source)?.[1]);
  return (headings.find(Boolean) || "Untitled notebook").replace(/\\(\p{P}|\p{S})/gu, "$1");
}

export function toFile(cells: readonly CellText[], indent = 2): string {
  const texts = cells.map(({kind, name, source, controls}) => ({
    kind,
    name: (kind === "sql" && name) || undefined,
    source,
    controls,
  }));
  return `${JSON.stringify({...HEADER, cells: texts}, null, indent)}\n`;
}

/** Reads JSON that `schema`, an extension of the file's, describes. `source` is what messages call it. */
export function readJson<Content>(text: string, source: string, schema: z.ZodType<Content>): Content {
  let content: {format?: unknown; version?: unknown} | null;
  try {
    content = JSON.parse(text);
  } catch {
    throw new InputError(`${source} is not a notebook, or is cut short. Open a .json file made by “Save to a file”.`);
  }
  if (content?.format !== FORMAT) throw new InputError(`${source} is not a Recount notebook.`);
  if (Number(content.version) > VERSION)
    throw new InputError(
      `${source} has version ${Number(content.version)}, and needs a site built by a newer Recount.`,
    );
  const result = schema.safeParse(content);
  if (result.success) return result.data;
  const {path, message} = result.error.issues[0];
  const place = path[0] === "cells" && path.length > 1 ? [`cell ${Number(path[1]) + 1}`, ...path.slice(2)] : path;
  throw new InputError(`${source} is damaged at ${place.join(", ")}: ${message}.`);
}

export function fromFile(text: string, source: string): CellText[] {
  return readJson(text, source, fileSchema).cells;
}

/** In the fragment, which a browser never sends to the server. */
export const LINK_PREFIX = "#cells=";

/** The file, deflated, in URL-safe Base64. */
export function toLink(cells: readonly CellText[]): string {
  const text = btoa(strFromU8(deflateSync(strToU8(toFile(cells, 0))), true));
  if (text.length > MAX_LINK_LENGTH) throw new InputError("This notebook is too long for a link. Save it to a file.");
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function fromLink(packed: string): CellText[] {
  const tooLong = new InputError("This link holds more than a notebook can. Ask for the notebook as a file.");
  if (packed.length > MAX_LINK_LENGTH) throw tooLong;
  let bytes: Uint8Array;
  try {
    bytes = inflateSync(strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true));
  } catch {
    throw new InputError("This link is cut short or damaged. Copy all of it, or ask for the notebook as a file.");
  }
  if (bytes.length > MAX_FILE_BYTES) throw tooLong;
  return fromFile(strFromU8(bytes), "This link");
}
