import {legacyHookDecode} from "@exodus/bytes/encoding-lite.js";
import isUtf8 from "isutf8";

/** Reads UTF-8, UTF-16 with a byte order mark, and Excel's Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes, "utf-8");
  // Checking the bytes takes longer than decoding them, and only a replacement character calls for it.
  return !text.includes("\ufffd") || isUtf8(bytes) ? text : legacyHookDecode(bytes, "windows-1252");
}
