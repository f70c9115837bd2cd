import {html} from "htl";
import {Wording} from "../../charts/wording.js";
import type {Entry} from "../../engine/entry.js";
import {type Claim, claimedText, type Judgement} from "../../publish/claims/claim.js";
import {linksOf} from "../../publish/claims/link.js";
import {describeView} from "../../publish/describe-view.js";
import type {Estimate} from "../../study/estimate.js";
import {resolveSettings} from "../../study/settings.js";
import type {Study} from "../../study/study.js";
import {figureHead} from "./origin.js";

/** One study's claims. Without `root`, the way to the site's root, it has no links. */
export class ClaimsTable {
  readonly element: HTMLElement;
  private readonly rows: Map<string, HTMLElement>;
  private readonly wording: Wording;

  constructor(
    private readonly study: Study,
    private readonly entry: Entry,
    claims: readonly Claim[],
    private readonly root?: string,
  ) {
    this.wording = new Wording(study, resolveSettings(study, entry.preset, entry.settings));
    this.rows = new Map(claims.map((claim) => [claim.id, this.rowOf(claim)]));
    this.element = html`<section class="claims">
      ${figureHead(html`<h2>${entry.title}</h2>`, entry.origin)}
      <table>
        <thead><tr><th>Where</th><th>Estimate</th><th>Printed</th><th>Recomputed</th><th>Verdict</th></tr></thead>
        <tbody>${[...this.rows.values()]}</tbody>
      </table>
    </section>`;
  }

  show(judgement: Judgement): void {
    const row = this.rowOf(judgement.claim, judgement);
    this.rows.get(judgement.claim.id)?.replaceWith(row);
    this.rows.set(judgement.claim.id, row);
  }

  private rowOf(claim: Claim, {verdict, estimate, found, reason}: Partial<Judgement> = {}): HTMLElement {
    const links = linksOf(claim, this.study, this.entry, estimate);
    const linked = (text?: string, path?: string): unknown =>
      text && path && this.root ? html`<a href=${this.root + path}>${text}</a>` : text;
    const aside = (text?: string): unknown => (text ? html`<div class="muted">${text}</div>` : null);
    const subject = estimate ?? ({measure: claim.measure, by: claim.by} as Estimate);
    return html`<tr id="claim-${claim.id}" data-verdict=${verdict ?? "pending"}>
      <td>${linked(claim.where, links.figure)}</td>
      <td>${this.wording.name(subject)}
        ${aside(describeView(claim.view))}${aside(claim.says && `“${claim.says}”`)}</td>
      <td data-label="Printed">${claimedText(claim)}</td>
      <td data-label="Recomputed">${linked(found, links.rows)}</td>
      <td><span class="verdict">${verdict ?? "waiting"}</span>${aside(reason)}</td>
    </tr>`;
  }
}
