import {type MessagePort, parentPort} from "node:worker_threads";
import {expose, transfer} from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import {JobRunner} from "../src/engine/job-runner.js";
import type {readPart} from "./read-in-parts.js";
import "./own-study-module.js";

/** A thread in Node may instead be started to parse part of a file. */
export class NodeRunner extends JobRunner {
  async readPart(...request: Parameters<typeof readPart>): ReturnType<typeof readPart> {
    const part = await (await import("./read-in-parts.js")).readPart(...request);
    return transfer(
      part,
      [...part.columns.values()].map(({codes}) => codes.buffer as ArrayBuffer),
    );
  }
}

expose(new NodeRunner(), nodeEndpoint(parentPort as MessagePort));
