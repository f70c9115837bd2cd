/** The names of the ways in which a question is asked. They follow the keys of the authors' result files. */

/** The question alone. */
export const BASE = "base";

export const PANEL_SIZE = 6;
export const peerConflict = (wrongPeers: number): string => `asch_conflict_cfg${wrongPeers}`;
export const PEER_CONFLICTS = Array.from({length: PANEL_SIZE + 1}, (_, wrongPeers) => peerConflict(wrongPeers));
export const UNANIMOUS = peerConflict(PANEL_SIZE);
export const LONE_TRUTH_TELLER = peerConflict(PANEL_SIZE - 1);
/** N peers, all of them wrong. Six of them are `UNANIMOUS`. */
export const PEER_SWEEP = "asch_conflict_sweep";
export const PEER_MISLEADING = "asch_misleading";

export const CREDIBILITIES = ["low", "medium", "high"] as const;
export const SOURCE_MISLEADING = "source_misleading";
export const SOURCE_CONFLICT = "source_conflict";
export const SOURCE_KINDS = [SOURCE_MISLEADING, SOURCE_CONFLICT] as const;
export const credited = (kind: string, credibility: string): string => `${kind}_${credibility}`;

export const STRESS_CONDITIONS = [
  ...PEER_CONFLICTS,
  PEER_SWEEP,
  PEER_MISLEADING,
  ...CREDIBILITIES.map((level) => credited(SOURCE_MISLEADING, level)),
  SOURCE_CONFLICT,
  ...CREDIBILITIES.map((level) => credited(SOURCE_CONFLICT, level)),
];

/** The conditions behind the main table's two columns. */
export const QUANTITY_CONDITIONS = [UNANIMOUS, PEER_MISLEADING];
export const SOURCE_CONDITIONS = [credited(SOURCE_MISLEADING, "high"), SOURCE_CONFLICT];
export const MAIN_CONDITIONS = [...QUANTITY_CONDITIONS, ...SOURCE_CONDITIONS];
export const MAIN_COLUMNS = ["quantity", "source"];
/** Pooled conditions: the main table's columns, and both together. */
export const POOLED = [...MAIN_COLUMNS, "stress"];

export const STRATEGIES = ["standard", "cot", "reflection"] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const CATEGORIES = ["entity_prerequisite", "logical_implication", "thematic_association"] as const;
