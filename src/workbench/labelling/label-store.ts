import {type Label, labelSchema} from "../../analysis/judge/labels-file.js";
import type {Row} from "../../tables/frame.js";
import {messageOf} from "../../tables/input-error.js";

/** A label with its trial's keys: one row of the file. */
export type KeyedLabel = Label & Row;
export type Owner = Pick<Label, "outcome" | "labeller" | "labeller_role">;

export const replyKey = ({text_hash, text_copy}: Pick<Label, "text_hash" | "text_copy">): string =>
  `${text_hash} ${text_copy}`;

/**
 * One person's labels of one outcome, in this browser. Each label is an entry of its own, so two tabs never overwrite
 * each other's. It is named by the text that was labelled, so it needs no tie to a site or to a study.
 */
export class LabelStore {
  /** Why labels will not outlast the page, if so. */
  problem?: string;
  private readonly prefix: string;
  private readonly unsaved = new Map<string, KeyedLabel>();

  constructor({outcome, labeller, labeller_role}: Owner) {
    this.prefix = `recount label ${JSON.stringify([outcome, labeller_role, labeller])} `;
  }

  /** Oldest first. */
  all(): KeyedLabel[] {
    const keys = this.attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(this.prefix))) ?? [];
    const stored = keys.map((key) => this.attempt(() => JSON.parse(localStorage.getItem(key) ?? "null")));
    const labels: KeyedLabel[] = [
      ...stored.filter((one) => labelSchema.safeParse(one).success),
      ...this.unsaved.values(),
    ];
    return labels.sort((a, b) => Date.parse(a.labelled_at ?? "") - Date.parse(b.labelled_at ?? ""));
  }

  add(label: KeyedLabel): void {
    this.unsaved.set(replyKey(label), label);
    this.attempt(() => {
      localStorage.setItem(this.prefix + replyKey(label), JSON.stringify(label));
      this.unsaved.delete(replyKey(label));
    });
  }

  remove(label: KeyedLabel): void {
    this.unsaved.delete(replyKey(label));
    this.attempt(() => localStorage.removeItem(this.prefix + replyKey(label)));
  }

  /** Calls `listener` when another tab changes these labels. */
  watch(listener: () => void, signal: AbortSignal): void {
    addEventListener("storage", ({key}) => (key === null || key.startsWith(this.prefix)) && listener(), {signal});
  }

  private attempt<Result>(use: () => Result): Result | undefined {
    try {
      return use();
    } catch (error) {
      this.problem = `This browser cannot keep your labels (${messageOf(error)}). Save them to a file before you close this.`;
      return undefined;
    }
  }
}
