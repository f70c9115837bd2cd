import type {CallPlan, PlanLine, Totals} from "../loaders/models/plan.js";
import {formatCount, plural} from "../src/study/format.js";
import {quoted} from "../src/tables/input-error.js";

export function onWait(): void {
  console.error("Another run is writing to this project's responses. Waiting for it to end.");
}

export function formatCost(cost: number): string {
  return cost > 0 && cost < 0.01 ? cost.toPrecision(2) : cost.toFixed(2);
}

export function planJson({lines, ...totals}: CallPlan): object {
  const entries = lines.map(({job, model, specimen, ...counts}) => ({
    entry: job.entry,
    run: job.run,
    model: model.name,
    ...counts,
  }));
  return {...totals, entries};
}

export function planText(plan: CallPlan): string {
  const total = `Recorded: ${plural(plan.recorded, "response")}. `;
  const lines = plan.lines.map(lineText);
  if (plan.pending === 0) return [...lines, `${total}Nothing is pending.`].join("\n");
  const later = plan.pending - plan.ready;
  const estimated = later > 0 ? ` ${formatCount(later)} calls wait on earlier answers, so they are estimated.` : "";
  return [...lines, `${total}Pending: ${pendingText(plan)}.${estimated}`, ...advice(plan)].join("\n");
}

/** What would save paying for a response twice. */
function advice({in_batches, unclaimed}: CallPlan): string[] {
  const renamed = Object.entries(unclaimed).map(
    ([name, count]) =>
      `The store holds ${plural(count, "response")} from ${quoted(name)}, which is not under \`models\`. If you ` +
      `renamed that model, give it \`formerly: ${name}\` to keep them.`,
  );
  const out =
    `A batch holds ${formatCount(in_batches)} of these calls, which will not be sent again. Read its ` +
    "results with --batch-in or, if it will never finish, add --forget-batches.";
  return in_batches > 0 ? [...renamed, out] : renamed;
}

function lineText(line: PlanLine): string {
  const failures = Object.entries(line.outcomes).filter(([outcome, count]) => outcome !== "answered" && count > 0);
  const detail = failures.map(([outcome, count]) => `${formatCount(count)} ${outcome}`).join(", ");
  const rounds = line.rounds > 1 ? `, in ${line.rounds} rounds` : "";
  return (
    `${line.job.entry}, run ${line.job.run}, ${line.model.name}: ${formatCount(line.recorded)} recorded` +
    `${detail && ` (${detail})`}${line.pending > 0 ? `\n  pending: ${pendingText(line)}${rounds}` : ""}`
  );
}

function pendingText({pending, input_tokens, output_tokens, cost}: Totals): string {
  return (
    `${plural(pending, "call")}, about ${formatCount(input_tokens)} tokens in and at most ` +
    `${formatCount(output_tokens)} out, ${cost === null ? "no price given" : `costing about ${formatCost(cost)}`}`
  );
}
