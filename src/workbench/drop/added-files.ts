import {groupBy} from "../../study/group.js";
import type {DroppedFile} from "./dropped-files.js";
import {rootOf} from "./recipe.js";

/** The same file on disk, unchanged. */
function isSame(one: Blob, other: Blob): boolean {
  return one.size === other.size && (one as File).lastModified === (other as File).lastModified;
}

/** No file is lost: one whose name is taken by another gets a number, as `results (2).csv`, and so does its whole folder. */
export function withAdded(earlier: readonly DroppedFile[], added: readonly DroppedFile[]): DroppedFile[] {
  const files = new Map(earlier.map((file) => [file.name, file]));
  const isTaken = ({name, content}: DroppedFile): boolean => !isSame(files.get(name)?.content ?? content, content);
  const groups = groupBy(added, (file) => (file.name.includes("/") ? rootOf(file.name) : file));
  for (const group of groups.values()) {
    let named = group;
    for (let number = 2; named.some(isTaken); number++) {
      named = group.map((file) => ({...file, name: file.name.replace(/\/|(\.\w+)?(\.gz)?$/i, ` (${number})$&`)}));
    }
    for (const file of named) files.set(file.name, file);
  }
  return [...files.values()];
}
