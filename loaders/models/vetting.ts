import {quoted} from "../../src/tables/input-error.js";
import type {Call} from "./call.js";
import {type Completion, isSpentThinking, reportedModel, thinkingOf} from "./completion.js";
import type {Model} from "./settings.js";

/** A run stops once this many replies hold only thinking, if they are nine in ten of those it has had. */
const FEWEST_EMPTY = 4;

/** Watches one model's replies for signs that buying more would be a waste, or would spoil the study. */
export class Vetting {
  private replies = 0;
  private empty = 0;

  /** `reported` is what the server called the model in the responses that are stored already. */
  constructor(
    private readonly model: Model,
    private reported?: string,
  ) {}

  /** Why a reply must not be stored under this model's name, if so. */
  otherModel(reply: Completion, isProbe = false): string | undefined {
    const name = reportedModel(reply.model);
    if (!isProbe) this.reported ||= name;
    if (!name || !this.reported || name === this.reported || this.model.also_reported_as.includes(name))
      return undefined;
    return (
      `the server now calls the model ${quoted(name)}, but earlier responses came from ${quoted(this.reported)}. ` +
      "Pin the earlier one with `id`, or change `revision` to collect afresh. If the two are the same model, list " +
      "the new name under `also_reported_as`."
    );
  }

  /** DeepSeek's own API takes a temperature and, while the model thinks, ignores it without a word. */
  ignoredSetting({body}: Call, reply: Completion): string | undefined {
    const isDeepSeek = this.model.server === "other" && /^deepseek-[^/]+$/.test(reply.model ?? "");
    if (!isDeepSeek || !thinkingOf(reply) || body.temperature === undefined) return undefined;
    return (
      "DeepSeek ignores the temperature while it thinks. Give this model `body: {thinking: {type: disabled}}` or, " +
      "to let it think at its own temperature, `omit: [temperature, top_p]`."
    );
  }

  /** Counts a stored reply, and says why no more should be bought, if so. */
  onlyThinking(reply: Completion): string | undefined {
    this.replies++;
    if (isSpentThinking(reply)) this.empty++;
    if (this.empty < FEWEST_EMPTY || this.empty < 0.9 * this.replies) return undefined;
    return (
      "its replies reach their limit of tokens before any answer, as when a model thinks first. Raise " +
      `\`thinking_tokens\` for it in recount.yaml (now ${this.model.thinking_tokens}), or turn its thinking off under ` +
      "`body`. Only the replies that were cut off will be asked for again."
    );
  }
}
