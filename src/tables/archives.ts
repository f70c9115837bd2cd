import {Uint8ArrayReader, Uint8ArrayWriter, ZipReader} from "@zip.js/zip.js/lib/zip-core-custom.js";
import {Gunzip, inflateSync, ZipPassThrough} from "fflate";
import {Decompress} from "fzstd";
import {sum} from "../stats/vectors.js";
import type {Streamed} from "./glance.js";
import {InputError, isInputError, messageOf} from "./input-error.js";
import {MAX_FILE_BYTES, requireReadableSize, requireTotalSize} from "./limits.js";
import {joinBytes} from "./raw-table.js";

const MOST_EXPANSION = 1032;
/** So the limit is checked every 17 MB at worst. */
const STEP_BYTES = 1 << 14;
/** ZIP's numbers for its methods. Inspect AI writes the last. */
const [STORED, DEFLATED, ZSTANDARD] = [0, 8, 93];

function notWhole(name: string, format: string, error: unknown): InputError {
  if (isInputError(error)) return error;
  return new InputError(`${name} is not a whole ${format} file (${messageOf(error)}). Copy or write it again.`);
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
  return joinBytes(chunks);
}

/**
 * Expands little more than is taken, and ends at any fault, which reading the whole will report. The platform's own stream is
 * the quickest, but a browser's reads only the first part of a gzip file, so it serves for counting alone.
 */
async function* expanding(packed: Uint8Array, format?: CompressionFormat): AsyncIterable<Uint8Array> {
  let at = 0;
  const steps = new ReadableStream({
    pull(stream) {
      stream.enqueue(packed.subarray(at, at + STEP_BYTES));
      at += STEP_BYTES;
      if (at >= packed.length) stream.close();
    },
  });
  const reader = (format ? steps.pipeThrough(new DecompressionStream(format)) : steps).getReader();
  const next = async (): Promise<Uint8Array | undefined> => (await reader.read().catch(() => undefined))?.value;
  try {
    for (let piece = await next(); piece; piece = await next()) yield piece;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export function streamOfGzip(name: string, bytes: Uint8Array): Streamed {
  return {name: name.slice(0, -3), size: statedGzipSize(bytes), pieces: () => expanding(bytes, "gzip")};
}

/** The wanted members that are stored or deflated, or none if the archive cannot be read. */
export async function streamsOfZip(
  name: string,
  bytes: Uint8Array,
  isWanted: (path: string) => boolean,
): Promise<Streamed[]> {
  const members = await membersOf(name, bytes, isWanted).catch(() => []);
  return members.flatMap(({path, size, method, packed}) =>
    method === STORED || method === DEFLATED
      ? {
          name: `${name}/${path}`,
          size,
          pieces: () => expanding(packed, method === DEFLATED ? "deflate-raw" : undefined),
        }
      : [],
  );
}

/** None exceeds the size given. */
const EXPANDERS: Record<number, (packed: Uint8Array, size: number) => Uint8Array> = {
  [STORED]: (packed, size) => packed.slice(0, size),
  [DEFLATED]: (packed, size) => inflateSync(packed, {out: new Uint8Array(size)}),
  [ZSTANDARD]: (packed, size) => {
    const content = new Uint8Array(size);
    let at = 0;
    new Decompress((chunk) => {
      content.set(chunk, at);
      at += chunk.length;
    }).push(packed, true);
    return content;
  },
};

interface Member {
  path: string;
  size: number;
  method: number;
  checksum?: number;
  packed: Uint8Array;
}

/**
 * The wanted members, still packed, once their sizes are checked. Of two with one path, the later wins. zip.js reads and
 * checks the archive's records. Its streams would expand a log's many small members ten times slower.
 */
async function membersOf(name: string, bytes: Uint8Array, isWanted: (path: string) => boolean): Promise<Member[]> {
  // No member is written to disk, so any name will do.
  const entries = await new ZipReader(new Uint8ArrayReader(bytes)).getEntries({filenameValidation: "tolerant"});
  const wanted = entries.flatMap((entry) => (!entry.directory && isWanted(entry.filename) ? entry : []));
  for (const {filename, uncompressedSize} of wanted)
    requireReadableSize(`${name}/${filename}, expanded,`, uncompressedSize);
  requireTotalSize(`${name}, expanded,`, sum(wanted.map(({uncompressedSize}) => uncompressedSize)));
  const members = new Map<string, Member>();
  for (const entry of wanted) {
    const {filename: path, compressionMethod: method, compressedSize, uncompressedSize: size} = entry;
    if (entry.encrypted || !EXPANDERS[method])
      throw new InputError(`${name} has a password, or a rare kind of compression. Unpack it, and give its files.`);
    await entry.getData(new Uint8ArrayWriter(), {checkOverlappingEntryOnly: true, passThrough: true});
    const start = entry.localDirectory?.dataOffset as number;
    members.set(path, {
      path,
      size,
      method,
      checksum: entry.crc32,
      packed: bytes.subarray(start, start + compressedSize),
    });
  }
  return [...members.values()];
}

/** The wanted members by path. */
export async function unzip(
  name: string,
  bytes: Uint8Array,
  isWanted: (path: string) => boolean,
): Promise<Map<string, Uint8Array>> {
  try {
    const contents = new Map<string, Uint8Array>();
    for (const member of await membersOf(name, bytes, isWanted)) {
      const content = EXPANDERS[member.method](member.packed, member.size);
      if (checksum([content]) !== member.checksum) throw new Error(`${member.path} is damaged`);
      contents.set(member.path, content);
    }
    return contents;
  } catch (error) {
    throw notWhole(name, "ZIP", error);
  }
}
