/** The library's `recount-workbench/studies`: each study's definition, and the means to read its estimates. */
export * from "../study/estimate.js";
export * from "../study/figure.js";
export * from "../study/format.js";
export {type Sentence, sentenceText} from "../study/sentence.js";
export {PRESETS, type Preset, resolveSettings} from "../study/settings.js";
export type * from "../study/study.js";
export type {Filter, View} from "../study/view.js";
export * from "./registry.js";
