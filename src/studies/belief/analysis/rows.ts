import {TableRows} from "../../../study/table-rows.js";
import type {tables} from "../tables.js";

export class Rows extends TableRows<typeof tables> {}
