/** The library's `recount-workbench/page`: what a study's own widgets are made with. */
export {ChartView} from "./page/chart-view.js";
export {estimateButton, followEstimates, sentenceView} from "./page/estimate-links.js";
export {figureView} from "./page/figure-view.js";
export {problemView} from "./page/message.js";
export type {Session} from "./session.js";
