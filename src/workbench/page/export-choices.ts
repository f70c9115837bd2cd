import {html} from "htl";
import {type Exhibit, exhibitOf, rowsFileName} from "../../publish/exports/exhibit.js";
import {TABLE_FORMATS} from "../../publish/exports/formats.js";
import {type Picture, picturesOf} from "../../publish/exports/svg.js";
import {withTables} from "../browser/data-client.js";
import {toPdf, toPng} from "../browser/images.js";
import type {Session} from "../session.js";
import {problemView} from "./message.js";
import {saveFile} from "./save-file.js";

type Content = string | Uint8Array;
type File = [name: string, content: Content | Promise<Content>];

export function exportChoices(session: Session, id: string): Node {
  const {study, entry, analysis, wholeView} = session;
  const exhibit = exhibitOf(study, entry, analysis, id, wholeView) as Exhibit;
  const problem = html`<div>`;
  const choice = (label: string, write: () => File[]): HTMLElement => {
    const button = html<HTMLButtonElement>`<button type="button">${label}</button>`;
    button.addEventListener("click", async () => {
      button.ariaBusy = "true";
      problem.replaceChildren();
      try {
        for (const [name, content] of write()) saveFile(name, (await content) as BlobPart);
      } catch (error) {
        problem.append(problemView(error));
      }
      button.ariaBusy = "false";
    });
    return button;
  };
  const rowsOf = (table: string): Promise<Uint8Array> =>
    withTables(entry, (service) => service.parquet(entry, table, session.sql(`FROM ${table}`)));
  const pictures = {svg: ({svg}: Picture) => svg, png: toPng, pdf: toPdf};
  const groups = {
    Figure: Object.entries(pictures).map(([ending, write]) =>
      choice(ending.toUpperCase(), () =>
        picturesOf(exhibit).map((picture) => [`${picture.name}.${ending}`, write(picture)]),
      ),
    ),
    Table: Object.entries(TABLE_FORMATS).map(([ending, {label, write}]) =>
      choice(label, () => [[`${exhibit.name}.${ending}`, write(exhibit)]]),
    ),
    "Rows, as Parquet": entry.tables
      .filter(({rows}) => rows > 0)
      .map(({name}) => choice(name, () => [[rowsFileName(entry, name), rowsOf(name)]])),
  };
  const sections = Object.entries(groups).map(
    ([name, choices]) => html`<div role="group" aria-label=${name}><strong>${name}</strong>${choices}</div>`,
  );
  return html.fragment`${sections}${problem}`;
}
