import {TABLE_ENDINGS} from "../../tables/file-names.js";
import {InputError, messageOf} from "../../tables/input-error.js";
import {requireReadableFiles} from "../../tables/limits.js";
import {type ByteRange, type SourceFile, sourceFile} from "../../tables/raw-table.js";
import type {DroppedFile} from "./dropped-files.js";

/** The files' bytes, in the order of their names, as the command line takes them. No byte is read of too large a drop. */
export async function readDropped(files: readonly DroppedFile[]): Promise<SourceFile[]> {
  if (files.length === 0) throw new InputError(`That holds no data file. Recount reads ${TABLE_ENDINGS.join(", ")}.`);
  requireReadableFiles(
    "The drop",
    files.map(({name, content}) => ({name, size: content.size})),
  );
  const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Promise.all(
    sorted.map(async ({name, content}) => {
      const load = async (range?: ByteRange): Promise<Uint8Array> => {
        const buffer = await content
          .slice(range?.[0], range?.[1])
          .arrayBuffer()
          .catch((error) => {
            throw new InputError(`${name} could not be read (${messageOf(error)}). Drop it again.`);
          });
        return new Uint8Array(buffer);
      };
      return sourceFile({name, size: content.size, incidental: name.includes("/")}, load);
    }),
  );
}
