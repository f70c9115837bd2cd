import {hash32} from "../../stats/hash.js";
import {InputError} from "../../tables/input-error.js";
import {SITE_ROOT} from "../browser/site.js";

/**
 * A session's local settings, such as a reader's corrections, are too long and too private for an address. They reach
 * the notebook through this browser's storage, and the address holds only a receipt.
 */

type LocalSettings = Record<string, unknown>;

const keyOf = (entry: string): string => `recount-local ${SITE_ROOT.pathname} ${entry}`;
const receiptOf = (text: string): string => hash32(text).toString(36);

export function leaveSettings(entry: string, settings: LocalSettings): string {
  const text = JSON.stringify(settings);
  try {
    localStorage.setItem(keyOf(entry), text);
  } catch {
    // The notebook then finds nothing for the receipt, and says so.
  }
  return receiptOf(text);
}

export function takeSettings(entry: string, receipt: string): LocalSettings {
  const text = localStorage.getItem(keyOf(entry));
  if (text !== null && receiptOf(text) === receipt) return JSON.parse(text);
  throw new InputError(
    "This figure had a reader's own corrections, which this browser does not hold. Open it again from the study's page.",
  );
}
