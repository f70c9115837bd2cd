import {html} from "htl";
import {SITE_ROOT} from "../browser/site.js";
import type {Session} from "../session.js";
import {type CellText, LINK_PREFIX, toLink} from "./documents/format.js";
import {plainSql, plainText} from "./documents/literal.js";

/** "Open in notebook" for a view of rows, not estimates: a cell for each of its queries, under the reader's filters. */
export function queriesLink(session: Session, title: string, queries: readonly string[]): HTMLElement {
  const {entry} = session;
  const cells: CellText[] = [
    {kind: "md", source: `# ${plainText(title)}\n\nThe rows behind that view, from ${plainText(entry.title)}.`},
    ...queries.map((query): CellText => ({kind: "sql", source: plainSql(session.sql(query))})),
  ];
  const {href} = new URL(`notebook.html${LINK_PREFIX}${toLink(cells)}`, SITE_ROOT);
  return html`<div class="more"><a class="open-in-notebook" href=${href} hidden=${entry.isDropped}>Open in notebook</a></div>`;
}
