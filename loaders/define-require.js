/** The first line of a bundle for Node. Libraries in it that are written as CommonJS expect `require`. */
export const DEFINE_REQUIRE =
  'import {createRequire as _require} from "node:module"; const require = _require(import.meta.url);';
