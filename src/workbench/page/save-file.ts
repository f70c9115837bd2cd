import {html} from "htl";

/** Hands the reader a file, as a download. */
export function saveFile(name: string, content: BlobPart): void {
  const url = URL.createObjectURL(new Blob([content], {type: "application/octet-stream"}));
  html`<a href=${url} download=${name}>`.click();
  // The browser reads the address after this task has ended.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
