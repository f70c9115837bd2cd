import {importCompiled} from "../../loaders/compiled.js";
import type * as Archive from "../../loaders/site/archive.js";

const {archiveForStage}: typeof Archive = await importCompiled("archive");
process.stdout.write(await archiveForStage());
