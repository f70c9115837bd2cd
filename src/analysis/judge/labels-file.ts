import {sha256} from "@noble/hashes/sha2.js";
import {bytesToHex} from "@noble/hashes/utils.js";
import * as z from "zod";
import {compareText, type Row} from "../../tables/frame.js";
import {label, type TableSchema} from "../../tables/schema.js";
import type {Design} from "../design.js";

/** The file of labels that the workbench saves: a row for each label, with these columns and the trial's keys. */

export const LABELS = "labels";
export const LABELS_VERSION = 1;
export const VERSION_COLUMN = "labels_version";
export const ROLES = ["author", "reviewer"] as const;
/** Between the names in `text_columns`. */
export const BETWEEN_NAMES = " + ";

export const labelSchema = z.object({
  [VERSION_COLUMN]: z
    .number()
    .refine(
      (version) => version === LABELS_VERSION,
      `only version ${LABELS_VERSION} is known; a higher one needs a newer Recount`,
    ),
  outcome: label,
  /** Blank where the reply was skipped. */
  label_value: z.number().nullable().meta({readsScores: true}),
  labeller: label,
  labeller_role: z.string().trim().toLowerCase().pipe(z.enum(ROLES)),
  labelled_at: label.nullable(),
  sample_seed: label.nullable(),
  text_columns: label,
  text_hash: label,
  /** Tells apart repeats whose text is the same. */
  text_copy: z.int().min(1),
});

export type Label = z.infer<typeof labelSchema>;

/** A design takes this beside its trials, and joins it to them. */
export const labelsTable: TableSchema = {
  description: "People's labels of some of the trials.",
  row: labelSchema.pick({[VERSION_COLUMN]: true}),
  key: [],
  optional: true,
};

export const keyColumns = ({item, factors}: Design): string[] => [...factors, ...item];

/** Of a trial's keys and the text that was shown. The first letter keeps a spreadsheet from reading it as a number. */
export function textHash(design: Design, trial: Row, shown: readonly string[]): string {
  const cells = [...keyColumns(design).toSorted(), ...shown].map((column) => String(trial[column] ?? ""));
  const text = cells.map((cell) => `${cell.length}:${cell}`).join("");
  return `t${bytesToHex(sha256(new TextEncoder().encode(text))).slice(0, 20)}`;
}

/** An item's repeats in one cell, in an order that neither the files nor any labels affect. */
export function inFixedOrder<Trial extends Row>({found}: Design, repeats: readonly Trial[]): Trial[] {
  const columns = Object.keys(found?.columns ?? {}).filter((name) => !found?.joined?.includes(name));
  const spelled = new Map(
    repeats.map((trial) => [trial, JSON.stringify(columns.toSorted().map((name) => trial[name]))]),
  );
  return repeats.toSorted((a, b) => compareText(spelled.get(a) as string, spelled.get(b) as string));
}

/** The trial that a label was given to, if it is still among these and still has that text. */
export function trialOf<Trial extends Row>(
  design: Design,
  given: Label,
  candidates: readonly Trial[],
): Trial | undefined {
  const shown = given.text_columns.split(BETWEEN_NAMES);
  const alike = candidates.filter((trial) => textHash(design, trial, shown) === given.text_hash);
  return inFixedOrder(design, alike)[given.text_copy - 1];
}
