import {importCompiled} from "../loaders/compiled.js";

await (await importCompiled("preview-results")).writeResults(process.argv[2], process.argv[3] === "first");
