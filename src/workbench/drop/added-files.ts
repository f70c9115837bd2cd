import {groupBy} from "../../study/group.js";
import type {DroppedFile} from "./dropped-files.js";
import {rootOf} from "./recipe.js";

/** Whether these are two files. A browser can no longer read a file that was edited on disk, so its new version is no other. */
async function isAnother(earlier: Blob, added: Blob): Promise<boolean> {
  const isComparable = earlier.size === added.size;
  const bytes = await (isComparable ? earlier : earlier.slice(0, 1)).arrayBuffer().catch(() => undefined);
  if (!bytes || !isComparable) return bytes !== undefined;
  const others = new Uint8Array(await added.arrayBuffer());
  return new Uint8Array(bytes).some((byte, at) => byte !== others[at]);
}

/** No file is lost: one whose name is taken by another gets a number, as `results (2).csv`, and so does its whole folder. */
export async function withAdded(
  earlier: readonly DroppedFile[],
  added: readonly DroppedFile[],
): Promise<DroppedFile[]> {
  const files = new Map(earlier.map((file) => [file.name, file]));
  const isTaken = async (group: DroppedFile[]): Promise<boolean> => {
    for (const {name, content} of group) {
      const other = files.get(name);
      if (other && (await isAnother(other.content, content))) return true;
    }
    return false;
  };
  for (const group of groupBy(added, (file) => (file.name.includes("/") ? rootOf(file.name) : file)).values()) {
    let named = group;
    for (let number = 2; await isTaken(named); number++) {
      named = group.map((file) => ({...file, name: file.name.replace(/\/|(\.\w+)?(\.gz)?$/i, ` (${number})$&`)}));
    }
    for (const file of named) files.set(file.name, file);
  }
  return [...files.values()];
}
