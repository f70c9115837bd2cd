import {TABLE_ENDINGS} from "../../tables/file-names.js";
import {InputError, messageOf} from "../../tables/input-error.js";
import {requireFileCount, requireReadableSize, requireTotalSize} from "../../tables/limits.js";
import type {SourceFile} from "../../tables/raw-table.js";
import type {DroppedFile} from "./dropped-files.js";

/** The files' bytes, in the order of their names, as the command line takes them. No byte is read of too large a drop. */
export async function readDropped(files: readonly DroppedFile[]): Promise<SourceFile[]> {
  if (files.length === 0) throw new InputError(`That holds no data file. Recount reads ${TABLE_ENDINGS.join(", ")}.`);
  requireFileCount("The drop", files.length);
  for (const {name, content} of files) requireReadableSize(name, content.size);
  requireTotalSize(
    "The drop",
    files.reduce((total, {content}) => total + content.size, 0),
  );
  const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Promise.all(
    sorted.map(async ({name, content}) => {
      const buffer = await content.arrayBuffer().catch((error) => {
        throw new InputError(`${name} could not be read (${messageOf(error)}). Drop it again.`);
      });
      return {name, bytes: new Uint8Array(buffer), incidental: name.includes("/")};
    }),
  );
}
