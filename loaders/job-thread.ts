import {type MessagePort, parentPort} from "node:worker_threads";
import {expose} from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import {JobRunner} from "../src/engine/job-runner.js";
import "./own-study-module.js";

expose(new JobRunner(), nodeEndpoint(parentPort as MessagePort));
