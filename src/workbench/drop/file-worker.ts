import {expose} from "comlink";
import {FileService} from "./file-service.js";

// DuckDB's loader leaves a failed download unhandled and never settles. This hands the failure to the page.
addEventListener("unhandledrejection", ({reason}) => reportError(reason));
expose(new FileService());
