import {InputError} from "../../src/tables/input-error.js";
import {type Call, costOf, estimateTokens} from "./call.js";
import {billedOutput, type Completion} from "./completion.js";
import {needsConsent} from "./plan.js";
import type {Budget, Model} from "./settings.js";

/** Keeps a run within its budget by setting aside the most that each call could cost before it is sent. */
export class Spending {
  cost = 0;
  private calls = 0;
  private held = 0;
  private readonly reserved = new Map<Call, number>();
  /** The most reasoning that each model has billed on top of one reply. The output limit may not bound it. */
  private readonly onTop = new Map<Model, number>();
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly budget: Budget) {}

  requirePrice(model: Model): void {
    if (this.budget.cost === undefined || !needsConsent(model) || model.price) return;
    throw new InputError(`A budget needs prices. Give ${model.name} a \`price\` in recount.yaml.`);
  }

  billsOnTop(model: Model): boolean {
    return this.onTop.has(model);
  }

  /** Whether the call fits beside those that are already on their way. */
  tryToReserve(call: Call, isProbe = false): boolean {
    // No tokenizer makes more than one token of a byte.
    const {input, output} = estimateTokens(call, 1);
    const most = costOf(call.model, {input, output: output + 2 * (this.onTop.get(call.model) ?? 0)});
    if (this.cost + this.held + most > (this.budget.cost ?? Infinity) || this.isOutOfCalls()) return false;
    if (!isProbe) this.calls++;
    this.reserved.set(call, most);
    this.held += most;
    return true;
  }

  /** Whether the call may go. Waits for calls on their way, since most cost less than was set aside. */
  async reserve(call: Call, isProbe = false): Promise<boolean> {
    while (!this.tryToReserve(call, isProbe)) {
      if (this.reserved.size === 0 || this.isOutOfCalls()) return false;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    return true;
  }

  settle(call: Call, reply?: Completion): void {
    if (reply) {
      const estimated = estimateTokens(call);
      const output = billedOutput(reply) ?? estimated.output;
      this.cost += costOf(call.model, {input: reply.usage?.prompt_tokens ?? estimated.input, output});
      const reasoning = output - (reply.usage?.completion_tokens ?? output);
      if (reasoning > (this.onTop.get(call.model) ?? 0)) this.onTop.set(call.model, reasoning);
    }
    this.held -= this.reserved.get(call) ?? 0;
    this.reserved.delete(call);
    if (this.reserved.size === 0) this.held = 0;
    for (const wake of this.waiting.splice(0)) wake();
  }

  private isOutOfCalls(): boolean {
    return this.calls >= (this.budget.calls ?? Infinity);
  }
}
