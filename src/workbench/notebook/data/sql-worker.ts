import {expose} from "comlink";
import {openDatabase} from "../../browser/browser-engine.js";
import {SqlService} from "./sql-service.js";

expose(new SqlService(openDatabase()));
