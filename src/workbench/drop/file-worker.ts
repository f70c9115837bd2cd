import {expose} from "comlink";
import {FileService} from "./file-service.js";

expose(new FileService());
