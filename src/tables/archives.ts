import {type AsyncFlateStreamHandler, Gunzip, Unzip, type UnzipFileInfo, unzipSync, ZipPassThrough} from "fflate";
import {Decompress} from "fzstd";
import {InputError, isInputError, messageOf} from "./input-error.js";
import {MAX_FILE_BYTES, requireReadableSize, requireTotalSize} from "./limits.js";

const MOST_EXPANSION = 1032;
/** So the limit is checked every 17 MB at worst. */
const STEP_BYTES = 1 << 14;
/** The ZIP method that Inspect AI writes. */
const ZSTANDARD = 93;
const DIRECTORY_ENTRY = 0x02014b50;

function opening<Result>(name: string, format: string, open: () => Result): Result {
  try {
    return open();
  } catch (error) {
    if (isInputError(error)) throw error;
    throw new InputError(`${name} is not a whole ${format} file (${messageOf(error)}). Copy or write it again.`);
  }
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
  opening(name, "gzip", () => {
    for (let at = 0; at < bytes.length; at += STEP_BYTES) {
      stream.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
    }
    checkPart(bytes.length);
  });
  return joined(chunks);
}

/** The wanted members by path. Their sizes are checked before any is expanded. Of two with one path, the later wins. */
export function unzip(name: string, bytes: Uint8Array, isWanted: (path: string) => boolean): Map<string, Uint8Array> {
  return opening(name, "ZIP", () => {
    const listed = new Map<string, UnzipFileInfo>();
    let total = 0;
    const list = (member: UnzipFileInfo): false => {
      if (!isWanted(member.name)) return false;
      requireReadableSize(`${name}/${member.name}, expanded,`, member.originalSize);
      total += member.originalSize;
      requireTotalSize(`${name}, expanded,`, total);
      listed.set(member.name, member);
      return false;
    };
    unzipSync(bytes, {filter: list});
    const deflated = unzipSync(bytes, {filter: (one) => listed.has(one.name) && one.compression !== ZSTANDARD});
    const others = new Set([...listed.values()].flatMap((one) => (one.compression === ZSTANDARD ? one.name : [])));
    const members = new Map([
      ...Object.entries(deflated),
      ...(others.size > 0 ? unzipZstandard(name, bytes, others) : []),
    ]);
    // The library cuts a member to its stated size, and checks nothing.
    const stated = listedChecksums(bytes);
    for (const [path, content] of members) if (!stated.has(checksum([content]))) throw new Error(`${path} is damaged`);
    return members;
  });
}

function listedChecksums(archive: Uint8Array): Set<number> {
  const found = new Set<number>();
  const initial = DIRECTORY_ENTRY & 0xff;
  for (let at = archive.indexOf(initial); at >= 0 && at + 20 <= archive.length; at = archive.indexOf(initial, at + 1)) {
    if (wordAt(archive, at) === DIRECTORY_ENTRY) found.add(wordAt(archive, at + 16));
  }
  return found;
}

class ZstandardMember {
  static compression = ZSTANDARD;
  ondata!: AsyncFlateStreamHandler;
  private readonly stream = new Decompress((chunk, isLast) => {
    this.ondata(null, chunk as Uint8Array<ArrayBuffer>, Boolean(isLast));
  });

  push(chunk: Uint8Array, isLast: boolean): void {
    this.stream.push(chunk, isLast);
  }
}

/** Only the streaming reader takes further methods. It does not hold members to their stated sizes. */
function unzipZstandard(name: string, bytes: Uint8Array, paths: ReadonlySet<string>): [string, Uint8Array][] {
  const members = new Map<string, Uint8Array[]>();
  let total = 0;
  const stream = new Unzip((member) => {
    if (!paths.has(member.name) || member.compression !== ZSTANDARD) return;
    const chunks: Uint8Array[] = [];
    members.set(member.name, chunks);
    member.ondata = (error, chunk) => {
      if (error) throw error;
      total += chunk.length;
      requireTotalSize(`${name}, expanded,`, total);
      chunks.push(chunk.slice());
    };
    member.start();
  });
  stream.register(ZstandardMember);
  stream.push(bytes, true);
  if (members.size < paths.size) throw new Error("a listed member is missing");
  return [...members].map(([path, chunks]) => [path, joined(chunks)]);
}
