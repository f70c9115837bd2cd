/** The library's `recount-workbench/stats`: estimators on typed arrays. */
export * from "./bootstrap.js";
export * from "./classical.js";
export * from "./correlation.js";
export * from "./cross-validation.js";
export * from "./design.js";
export * from "./distributions.js";
export * from "./factor.js";
export * from "./folds.js";
export * from "./hash.js";
export * from "./interval.js";
export * from "./leave-out.js";
export * from "./lift.js";
export * from "./multiple-tests.js";
export * from "./random.js";
export type {Candidate, Regression} from "./ridge.js";
export {type Flipping, signFlipTests} from "./sign-flip.js";
export * from "./vectors.js";
