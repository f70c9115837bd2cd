import {html} from "htl";
import type {SqlType} from "../../tables/database.js";
import type {Frame} from "../../tables/frame.js";
import {connect} from "../browser/spawn.js";
import {problemView} from "../page/message.js";
import {type DroppedFile, fileButton, watchDrops} from "./dropped-files.js";
import type {ReadTables} from "./table-worker.js";

interface Host {
  addTable(name: string, frame: Frame, types: Record<string, SqlType>): void;
}

let host: Host | undefined;
const notice = html`<div class="own-files">`;

async function take(dropped: Promise<DroppedFile[]>): Promise<void> {
  const worker = connect<ReadTables>(import.meta.resolve("./table-worker.js"), "reader", "Try fewer files.");
  const stop = (): void => {
    worker.end();
    progress.remove();
  };
  const progress = html`<div role="status">Reading your files… <button type="button" class="quiet" onclick=${stop}>Cancel</button></div>`;
  notice.replaceChildren(...notice.querySelectorAll("[role=status]"), progress);
  try {
    const {tables, problems} = await worker.call(async (read) => read(await dropped));
    notice.append(...problems.slice(0, 3).map(problemView));
    if (problems.length > 3) notice.append(problemView(`${problems.length - 3} more files could not be read.`));
    for (const {name, frame, types} of tables) host?.addTable(name, frame, types);
  } catch (error) {
    notice.append(problemView(error));
  } finally {
    stop();
  }
}

/** Makes dropped files the tables of the open notebook. Gives a button that does the same, and a place for messages. */
export function notebookFiles(notebook: Host): {button: Node; notice: Node} {
  if (!host) watchDrops(take);
  host = notebook;
  return {button: fileButton("Add files", take), notice};
}
