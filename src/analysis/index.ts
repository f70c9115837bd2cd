/** The library's `recount-workbench/analysis`: from a design to a whole study, or from quantities to estimates. */
export * from "./design.js";
export * from "./design-study.js";
export * from "./intervals.js";
export * from "./quantity.js";
export * from "./samples.js";
export * from "./series.js";
export * from "./settings.js";
