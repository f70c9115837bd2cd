import {type Call, costOf, estimateTokens} from "./call.js";
import type {Completion} from "./completion.js";
import type {Budget} from "./settings.js";

/** Keeps a run within its budget by setting aside the most that each call could cost before it is sent. */
export class Spending {
  cost = 0;
  private calls = 0;
  private readonly reserved = new Map<Call, number>();
  private waiting: (() => void)[] = [];

  constructor(private readonly budget: Budget) {}

  /** Whether the call may go. Waits for calls on their way, since most cost less than was set aside. */
  async reserve(call: Call, isProbe = false): Promise<boolean> {
    // No tokenizer makes more than one token of a byte.
    const most = costOf(call.model, estimateTokens(call, 1));
    while (this.budget.cost !== undefined) {
      const held = [...this.reserved.values()].reduce((total, cost) => total + cost, 0);
      if (this.cost + held + most <= this.budget.cost) break;
      if (this.reserved.size === 0) return false;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    if (this.calls >= (this.budget.calls ?? Infinity)) return false;
    if (!isProbe) this.calls++;
    this.reserved.set(call, most);
    return true;
  }

  settle(call: Call, reply?: Completion): void {
    if (reply) {
      const {input, output} = estimateTokens(call);
      const {prompt_tokens, completion_tokens} = reply.usage ?? {};
      this.cost += costOf(call.model, {input: prompt_tokens ?? input, output: completion_tokens ?? output});
    }
    this.reserved.delete(call);
    const woken = this.waiting;
    this.waiting = [];
    for (const wake of woken) wake();
  }
}
