// JavaScript, because a worker thread does not inherit its parent's TypeScript loader.
import {parentPort} from "node:worker_threads";
import {expose} from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import {register} from "tsx/esm/api";

register({tsconfig: false});
const {JobRunner} = await import("../src/workbench/engine/job-runner.ts");
expose(new JobRunner(), nodeEndpoint(parentPort));
