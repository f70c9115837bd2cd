import {Uint8ArrayReader, Uint8ArrayWriter, ZipReader} from "@zip.js/zip.js/lib/zip-core-custom.js";
import {Gunzip, inflateSync, ZipPassThrough} from "fflate";
import {Decompress} from "fzstd";
import {sum} from "../stats/vectors.js";
import {InputError, isInputError, messageOf} from "./input-error.js";
import {MAX_FILE_BYTES, requireReadableSize, requireTotalSize} from "./limits.js";

const MOST_EXPANSION = 1032;
/** So the limit is checked every 17 MB at worst. */
const STEP_BYTES = 1 << 14;

function notWhole(name: string, format: string, error: unknown): InputError {
  if (isInputError(error)) return error;
  return new InputError(`${name} is not a whole ${format} file (${messageOf(error)}). Copy or write it again.`);
}

function joined(chunks: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((size, {length}) => size + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

const wordAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** CRC-32, which the library offers only as a part of writing. */
function checksum(chunks: readonly Uint8Array[]): number {
  const member = new ZipPassThrough("");
  member.ondata = () => {};
  for (const chunk of [...chunks, new Uint8Array()]) member.push(chunk, true);
  return member.crc >>> 0;
}

/** The least that a whole gzip file expands to: it ends with the size of its last part. */
export function statedGzipSize(bytes: Uint8Array): number {
  const size = wordAt(bytes, bytes.length - 4);
  return size <= MOST_EXPANSION * bytes.length ? size : 0;
}

export function gunzip(name: string, bytes: Uint8Array): Uint8Array {
  if (statedGzipSize(bytes) > MAX_FILE_BYTES) {
    throw new InputError(
      `${name} is cut short or, expanded, is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB a file. ` +
        "Copy it again, or split it into parts.",
    );
  }
  const chunks: Uint8Array[] = [];
  let [size, checked] = [0, 0];
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    requireReadableSize(`${name}, expanded,`, size);
    chunks.push(chunk);
  });
  const checkPart = (end: number): void => {
    if (checksum(chunks.slice(checked)) !== wordAt(bytes, end - 8)) throw new Error("its checksum is wrong");
    checked = chunks.length;
  };
  stream.onmember = checkPart;
  try {
    for (let at = 0; at < bytes.length; at += STEP_BYTES) {
      stream.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
    }
    checkPart(bytes.length);
  } catch (error) {
    throw notWhole(name, "gzip", error);
  }
  return joined(chunks);
}

/** By ZIP's number for each method: stored, deflated, and Zstandard, which Inspect AI writes. None exceeds the size given. */
const EXPANDERS: Record<number, (packed: Uint8Array, size: number) => Uint8Array> = {
  0: (packed, size) => packed.slice(0, size),
  8: (packed, size) => inflateSync(packed, {out: new Uint8Array(size)}),
  93: (packed, size) => {
    const content = new Uint8Array(size);
    let at = 0;
    new Decompress((chunk) => {
      content.set(chunk, at);
      at += chunk.length;
    }).push(packed, true);
    return content;
  },
};

/**
 * The wanted members by path. Their sizes are checked before any is expanded. Of two with one path, the later wins.
 * zip.js reads and checks the archive's records. Its streams would expand a log's many small members ten times slower.
 */
export async function unzip(
  name: string,
  bytes: Uint8Array,
  isWanted: (path: string) => boolean,
): Promise<Map<string, Uint8Array>> {
  try {
    // No member is written to disk, so any name will do.
    const entries = await new ZipReader(new Uint8ArrayReader(bytes)).getEntries({filenameValidation: "tolerant"});
    const wanted = entries.flatMap((entry) => (!entry.directory && isWanted(entry.filename) ? entry : []));
    for (const {filename, uncompressedSize} of wanted)
      requireReadableSize(`${name}/${filename}, expanded,`, uncompressedSize);
    requireTotalSize(`${name}, expanded,`, sum(wanted.map(({uncompressedSize}) => uncompressedSize)));
    const members = new Map<string, Uint8Array>();
    for (const entry of wanted) {
      const {filename, compressionMethod, compressedSize, uncompressedSize} = entry;
      if (entry.encrypted || !EXPANDERS[compressionMethod])
        throw new InputError(`${name} has a password, or a rare kind of compression. Unpack it, and give its files.`);
      await entry.getData(new Uint8ArrayWriter(), {checkOverlappingEntryOnly: true, passThrough: true});
      const start = entry.localDirectory?.dataOffset as number;
      const content = EXPANDERS[compressionMethod](bytes.subarray(start, start + compressedSize), uncompressedSize);
      if (checksum([content]) !== entry.crc32) throw new Error(`${filename} is damaged`);
      members.set(filename, content);
    }
    return members;
  } catch (error) {
    throw notWhole(name, "ZIP", error);
  }
}
