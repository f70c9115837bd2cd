/** The library's `recount-workbench/studies`: each study's definition, and the means to read its estimates. */
export * from "./estimate.js";
export * from "./figure.js";
export * from "./format.js";
export * from "./registry.js";
export {type Sentence, sentenceText} from "./sentence.js";
export {PRESETS, type Preset, resolveSettings} from "./settings.js";
export type * from "./study.js";
export type {Filter, View} from "./view.js";
