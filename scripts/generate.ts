import {writeFile} from "node:fs/promises";
import {GENERATED_FILES} from "./generated-files.js";

for (const [path, generate] of Object.entries(GENERATED_FILES)) await writeFile(path, await generate());
