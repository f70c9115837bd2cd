import {html} from "htl";
import {isClutter, isDataFile} from "../../tables/file-names.js";
import {requireFileCount} from "../../tables/limits.js";

export interface DroppedFile {
  /** With the folders that it was dropped in. */
  name: string;
  content: Blob;
}

/** A promise, so that a page can respond at once while a large folder is listed. */
export type OnFiles = (files: Promise<DroppedFile[]>) => void;

/** Makes the whole page take files and folders. */
export function watchDrops(onFiles: OnFiles): void {
  const hasFiles = ({dataTransfer}: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  const {classList} = document.documentElement;
  // In the capture phase, ahead of an editor that would paste a file's text.
  const listen = (type: "dragover" | "drop", respond: (event: DragEvent) => void): void =>
    addEventListener(
      type,
      (event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        event.stopPropagation();
        classList.toggle("dropping", type === "dragover");
        respond(event);
      },
      {capture: true},
    );
  listen("dragover", () => {});
  listen("drop", ({dataTransfer}) => onFiles(listItems([...(dataTransfer as DataTransfer).items])));
  addEventListener("dragleave", ({relatedTarget}) => relatedTarget === null && classList.remove("dropping"));
}

async function listItems(items: DataTransferItem[]): Promise<DroppedFile[]> {
  // Items can be read only while the event lasts, so all are taken before the first await.
  const taken = items.map((item) => ({entry: item.webkitGetAsEntry(), content: item.getAsFile()}));
  const files: DroppedFile[] = [];
  for (const {entry, content} of taken) {
    if (entry?.isDirectory) await listFolder(entry as FileSystemDirectoryEntry, files);
    else if (content) files.push({name: content.name, content});
  }
  return files;
}

async function listFolder(folder: FileSystemDirectoryEntry, files: DroppedFile[]): Promise<void> {
  const reader = folder.createReader();
  // Each call gives up to a hundred entries.
  const next = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    for (const entry of entries.filter(({name}) => !isClutter(name))) {
      if (entry.isDirectory) await listFolder(entry as FileSystemDirectoryEntry, files);
      else if (isDataFile(entry.name)) {
        const content = await new Promise<File>((resolve, reject) =>
          (entry as FileSystemFileEntry).file(resolve, reject),
        );
        requireFileCount("The drop", files.push({name: entry.fullPath.slice(1), content}));
      }
    }
  }
}

/** The same as a drop, for a keyboard or a phone. */
export function fileButton(label: string, onFiles: OnFiles, {isFolder = false} = {}): Node {
  const input = html<HTMLInputElement>`<input type="file" multiple hidden webkitdirectory=${isFolder}>`;
  input.onchange = () => {
    const files = [...(input.files ?? [])].map((content) => ({
      name: content.webkitRelativePath || content.name,
      content,
    }));
    input.value = "";
    onFiles(Promise.resolve(files.filter(({name}) => !isFolder || isDataFile(name))));
  };
  return html.fragment`<button type="button" class="quiet" onclick=${() => input.click()}>${label}</button>${input}`;
}
