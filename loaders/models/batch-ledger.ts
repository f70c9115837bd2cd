import {existsSync, readFileSync, rmSync} from "node:fs";
import {join} from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import {InputError} from "../../src/tables/input-error.js";
import type {Store} from "./store.js";

const ledgerSchema = z.object({version: z.literal(1), keys: z.array(z.string())});
const pathOf = ({dir}: Store): string => join(dir, ".batches.json");

/** The keys of the requests that were written to a batch whose results have not been read. */
export function keysInBatches(store: Store): Set<string> {
  if (!existsSync(pathOf(store))) return new Set();
  try {
    return new Set(ledgerSchema.parse(JSON.parse(readFileSync(pathOf(store), "utf8"))).keys);
  } catch {
    throw new InputError(`${pathOf(store)} lists the requests in batches, and cannot be read. Restore or delete it.`);
  }
}

export function saveKeysInBatches(store: Store, keys: Iterable<string>): void {
  const ledger = {version: 1, keys: [...keys].sort()};
  if (ledger.keys.length === 0) rmSync(pathOf(store), {force: true});
  else writeFileAtomic.sync(pathOf(store), JSON.stringify(ledger, null, 1));
}
