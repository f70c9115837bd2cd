import {archiveForStage} from "../../loaders/site/archive.js";

process.stdout.write(await archiveForStage());
