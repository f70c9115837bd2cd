import {headerKey} from "./raw-table.js";

/** `ResponseId` and `response id` both give `_response_id_`. */
export const headerWords = (header: string): string => `_${headerKey(header.replace(/([a-z])([A-Z])|\./g, "$1_$2"))}_`;

/** A data frame's index, or what Qualtrics records of a response. */
export function isIndexHeader(header: string): boolean {
  return /^(column1|Unnamed: 0|index|key1|Status|Finished|Progress|Duration \(in seconds\)|Location\w+)$/.test(header);
}
