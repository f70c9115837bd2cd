import {expose} from "comlink";
import {clusterIntervals} from "./intervals.js";

expose(clusterIntervals);
