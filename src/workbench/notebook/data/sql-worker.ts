import {expose} from "comlink";
import {openDatabase} from "../../browser/browser-engine.js";
import {SqlService} from "./sql-service.js";

// DuckDB's loader leaves a failed download unhandled and never settles. This hands the failure to the page.
addEventListener("unhandledrejection", ({reason}) => reportError(reason));
expose(new SqlService(openDatabase()));
