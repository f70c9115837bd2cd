/** The library's `recount-workbench/studies`: what a study is written with, and the means to read its estimates. */
export * from "../study/define-study.js";
export * from "../study/estimate.js";
export * from "../study/figure.js";
export * from "../study/format.js";
export type * from "../study/protocol.js";
export * from "../study/sentence.js";
export * from "../study/settings.js";
export type * from "../study/study.js";
export type {Filter, View} from "../study/view.js";
export {type Column, type Frame, type FrameOf, type Labels, type Row, takeRows, toRows} from "../tables/frame.js";
export {InputError, isInputError} from "../tables/input-error.js";
export {flag, label, type TableSchema} from "../tables/schema.js";
export {sqlIn, sqlName, sqlValue} from "../tables/sql.js";
export * from "./registry.js";
