// For code that runs from source: a worker thread does not inherit its parent's TypeScript loader.
import {register} from "tsx/esm/api";

register({tsconfig: false});
await import("./job-thread.ts");
