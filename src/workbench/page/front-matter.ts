import {html} from "htl";
import type {Paper} from "../../publish/manifest.js";

/** The title, the authors with numbered affiliations, the abstract and the citation. */
export function frontMatter({title, description, authors = [], abstract, citation}: Paper): HTMLElement {
  const places = [...new Set(authors.flatMap(({affiliations}) => affiliations))];
  const numbered = (own: string[]): unknown =>
    places.length > 1 && own.length > 0
      ? html`<sup>${own.map((place) => places.indexOf(place) + 1).join(",")}</sup>`
      : null;
  const names = authors.map(
    ({name, url, affiliations}) =>
      html`<span>${url ? html`<a href=${url}>${name}</a>` : name}${numbered(affiliations)}</span>`,
  );
  const paragraphs = abstract?.trim().split(/\n\s*\n/);
  return html`<header class="study-head">
    <h1>${title}</h1>
    ${description ? html`<p class="question">${description}</p>` : null}
    ${names.length > 0 ? html`<p class="authors">${names}</p>` : null}
    ${places.length > 0 ? html`<p class="authors credit">${places.map((place) => html`<span>${numbered([place])}${place}</span>`)}</p>` : null}
    ${paragraphs ? html`<div class="abstract">${paragraphs.map((paragraph) => html`<p>${paragraph}</p>`)}</div>` : null}
    ${citation ? html`<details class="citation"><summary>Cite this work</summary><pre tabindex="0">${citation.trim()}</pre></details>` : null}
  </header>`;
}
