import {legacyHookDecode} from "@exodus/bytes/encoding-lite.js";
import isUtf8 from "isutf8";

/** Reads UTF-8, UTF-16 with a byte order mark, and Excel's Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}
