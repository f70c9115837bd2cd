/** Rows in clusters, and clusters in strata. Each stratum's clusters are drawn apart, so that it keeps its size. */
export interface Strata {
  /** These seed the draws, so that one stratum's do not depend on which others there are. A sole stratum needs none. */
  names: readonly string[];
  sizes: Int32Array;
  /** By row: its stratum, and its cluster's number within that stratum. */
  stratumOf: Int32Array;
  clusterOf: Int32Array;
}

/** Some of the rows, each with a value. */
export interface Series {
  rows: Int32Array;
  values: Float64Array;
}
