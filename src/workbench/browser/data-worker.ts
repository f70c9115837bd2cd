import {expose} from "comlink";
import {DataService} from "./data-service.js";

// DuckDB's loader leaves a failed download unhandled and never settles. This hands the failure to the page.
addEventListener("unhandledrejection", ({reason}) => reportError(reason));
expose(new DataService());
