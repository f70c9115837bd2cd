// AssemblyScript, compiled by `npm run generate`. Addresses point into memory that ./kernel.ts lays out.

export {addScaled} from "./arrays.as";
export {addDefined, momentsOf, quotients, spreadOf, totalTerms} from "./clusters.as";
export {drawCounts} from "./draws.as";
export {fillDraws, sumRanks} from "./ranks.as";
export {addRidgeLosses, solveRidge, tallyRows, trainRidge} from "./ridge.as";
export {countSignFlips, startSignedSums, tabulateSigns} from "./signs.as";
export {sumListed, sumResamples, sumWeighted} from "./sums.as";
