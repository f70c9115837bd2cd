import {endingOf, isDataFile} from "./file-names.js";
import {InputError, listed, quoted} from "./input-error.js";
import {MAX_FILE_BYTES, requireFileCount, requireTotalSize} from "./limits.js";
import {joinRunFiles} from "./logs/run-files.js";
import type {SourceFile} from "./raw-table.js";

/**
 * Opens gzip files, ZIP archives and workbooks, so that each file holds one table and importers see plain files. A
 * member or a sheet is named as if its container were a folder: `ratings.xlsx/Wave 2`.
 */
export async function unpack(files: readonly SourceFile[]): Promise<SourceFile[]> {
  await requireRoom(files);
  const plain: SourceFile[] = [];
  let size = 0;
  const add = async (file: SourceFile): Promise<void> => {
    const parts = file.read ? undefined : await open(file);
    if (parts) for (const part of parts) await add(part);
    else {
      size += file.bytes.length;
      requireTotalSize(`The input, from ${file.name} on,`, size);
      requireFileCount("The input", plain.push(file));
    }
  };
  for (const file of files) await add(file);
  return joinRunFiles(plain);
}

/** Before any file is expanded. One that is too large alone gets its own message later. */
async function requireRoom(files: readonly SourceFile[]): Promise<void> {
  const packed = files.filter(({name, read}) => !read && endingOf(name) === "gz");
  if (packed.length === 0) return;
  const {statedGzipSize} = await import("./archives.js");
  const sizes = packed.map(({bytes}) => statedGzipSize(bytes)).filter((size) => size <= MAX_FILE_BYTES);
  requireTotalSize(
    "The input, expanded,",
    sizes.reduce((total, size) => total + size, 0),
  );
}

async function open(file: SourceFile): Promise<SourceFile[] | undefined> {
  const {name, bytes} = file;
  switch (endingOf(name)) {
    case "gz":
      return [{...file, name: name.slice(0, -3), bytes: (await import("./archives.js")).gunzip(name, bytes)}];
    case "xlsx":
      return partsOf(file, await (await import("./read-xlsx.js")).readSheets(name, bytes));
    case "zip": {
      const members = [...(await (await import("./archives.js")).unzip(name, bytes, isDataFile))];
      members.sort(([a], [b]) => (a < b ? -1 : 1));
      return partsOf(
        file,
        members.map(([path, bytes]) => ({name: `${name}/${path}`, bytes})),
      );
    }
  }
}

function partsOf({name, part, incidental}: SourceFile, parts: SourceFile[]): SourceFile[] {
  if (parts.length === 0 && !incidental)
    throw new InputError(`${name} holds no data. Check that it is the right file.`);
  if (part === undefined) return parts.map((one) => ({...one, incidental: incidental || parts.length > 1}));
  const inner = (one: SourceFile): string => one.name.slice(name.length + 1);
  // A workbook inside an archive passes on the rest of the path.
  const chosen = parts.find((one) => `${part}/`.startsWith(`${inner(one)}/`) || inner(one) === `${part}.gz`);
  if (chosen) return [{...chosen, part: part.slice(inner(chosen).length + 1) || undefined}];
  throw new InputError(`${name} has no part ${quoted(part)}. It has: ${listed(parts.map(inner))}.`);
}
