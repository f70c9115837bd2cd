import type {Candidate} from "../../../stats/ridge.js";

/** One candidate for each penalty, named `family:λ`. */
export function family(name: string, columns: readonly number[], penalties: readonly number[] = [0]): Candidate[] {
  return penalties.map((penalty) => ({name: `${name}:${penalty}`, columns, penalty}));
}

export function columnRange(first: number, count: number): number[] {
  return Array.from({length: count}, (_, offset) => first + offset);
}

export const TOO_FEW_GROUPS = "its rows fall in too few groups to hold any out, or do not vary";
