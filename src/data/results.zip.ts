import {importCompiled} from "../../loaders/compiled.js";
import type * as Archive from "../../site/archive.js";

const {archiveForStage}: typeof Archive = await importCompiled("archive");
process.stdout.write(await archiveForStage());
