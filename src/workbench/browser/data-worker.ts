import {expose} from "comlink";
import {DataService} from "./data-service.js";

expose(new DataService());
