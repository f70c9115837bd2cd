import {existsSync} from "node:fs";

// A worker thread does not inherit its parent's TypeScript loader, which code that runs from source needs.
if (existsSync(new URL("./job-thread.ts", import.meta.url))) (await import("tsx/esm/api")).register({tsconfig: false});
await import("./job-thread.ts");
