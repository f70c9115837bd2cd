import {expose} from "comlink";
import {JobRunner} from "../../engine/job-runner.js";

expose(new JobRunner());
