import {readFile} from "node:fs/promises";
import {join} from "node:path";
import {html} from "htl";
import type {CheckedProject} from "../../loaders/check.js";
import {PACKAGE_ROOT} from "../../loaders/paths.js";
import {type Project, paperOf} from "../../loaders/project.js";
import {provenanceOf} from "../../loaders/provenance.js";
import {drawChart} from "../../src/charts/chart.js";
import {type Judgement, tally} from "../../src/publish/claims/claim.js";
import {type Exhibit, exhibitsOf} from "../../src/publish/exports/exhibit.js";
import type {Analysed} from "../../src/publish/paper/catalogue.js";
import {plural} from "../../src/study/format.js";
import {ClaimsTable} from "../../src/workbench/page/claims-table.js";
import {frontMatter} from "../../src/workbench/page/front-matter.js";
import {figureHead, originNote} from "../../src/workbench/page/origin.js";
import {provenanceView} from "../../src/workbench/page/provenance-view.js";
import {installDocument} from "../export/dom.js";

const STYLES = ["summary", "article", "controls", "figure", "opening", "tables", "checks", "print"];
const WIDTH = 860;

/** One page with no script and no other file, because a browser lets a page on disk load next to nothing. */
export async function summaryPage(
  project: Project,
  built: CheckedProject["built"],
  judgements: Judgement[],
): Promise<string> {
  installDocument();
  const styles = await Promise.all(
    STYLES.map((name) => readFile(join(PACKAGE_ROOT, `src/styles/${name}.css`), "utf8")),
  );
  const {recount, entries} = provenanceOf(project, built);
  const main = html`<main id="observablehq-main">
    ${frontMatter(paperOf(project))}
    <aside>
      <p>This page is a fixed summary, computed when the archive was made. To have your own browser recompute every
        number, change the filters or read the rows, run this in the unpacked folder:</p>
      <pre>python3 -m http.server --bind 127.0.0.1 --directory site</pre>
      <p>Then open <a href="http://127.0.0.1:8000/">127.0.0.1:8000</a>. Any static file server will do, and nothing
        leaves your machine.</p>
      ${project.paper.file ? html`<p>There, the Paper page checks each number in the manuscript against the data.</p>` : null}
    </aside>
    <nav>${judgements.length > 0 ? html`<a href="#claims">Claims</a>` : null}
      ${built.map(({entry}) => html`<a href="#study-${entry.name}">${entry.title}</a>`)}
      <a href="#provenance">Provenance</a></nav>
    ${judgements.length > 0 ? claimsSection(built, judgements) : null}
    ${built.map(studySection)}
    <h2 id="provenance">Provenance</h2>
    <p class="origin">Built with Recount ${recount}.</p>
    ${entries.map((entry) => provenanceView(entry))}
  </main>`;
  for (const mark of main.querySelectorAll("[data-estimate]"))
    for (const name of ["data-estimate", "role", "aria-label"]) mark.removeAttribute(name);
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
${Object.assign(document.createElement("title"), {textContent: project.title}).outerHTML}
<style>${styles.join("")}</style>
${main.outerHTML}
</html>
`;
}

function claimsSection(built: Analysed[], judgements: Judgement[]): Node {
  const tables = built.map(({study, entry}) => {
    const own = judgements.filter(({claim}) => claim.entry === entry.name);
    if (own.length === 0) return null;
    const claims = own.map(({claim}) => claim);
    const table = new ClaimsTable(study, entry, claims);
    for (const judgement of own) table.show(judgement);
    return table.element;
  });
  return html.fragment`<h2 id="claims">Claims</h2>
    <p>What the paper prints, beside what the data give. Of ${plural(judgements.length, "claim")}: ${tally(judgements)}.</p>
    ${tables}`;
}

function studySection({study, entry, analysis}: Analysed): Node {
  return html.fragment`<h2 id="study-${entry.name}">${entry.title}</h2>
    <p class="question">${study.question}</p>${originNote(entry.origin)}${exhibitsOf(study, entry, analysis).map(figureOf)}`;
}

function figureOf({figure, entry, estimates, wording, finding, caption}: Exhibit): Node {
  return html`<figure class="result">
    <p class="finding">${finding}</p>
    ${figureHead(figure.title, entry.origin)}
    <div class="chart" role="img" aria-label=${figure.title}>${drawChart(figure.chart, estimates, {width: WIDTH, wording})}</div>
    <p class="caption">${caption}</p>
    <p class="caveat"><strong>Caveat.</strong> ${figure.caveat}</p>
    <div class="more"><details><summary>Method</summary><p>${figure.method}</p></details></div>
  </figure>`;
}
