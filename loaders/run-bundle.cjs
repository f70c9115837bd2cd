// CommonJS, because a thread that loads no ES module starts sooner.
const {readFileSync, writeFileSync} = require("node:fs");
const {basename} = require("node:path");
const {pathToFileURL} = require("node:url");
const {setFlagsFromString} = require("node:v8");
const {Script} = require("node:vm");

/** The bundle is a function's body. V8 ignores bytecode that was made with other flags, and compiles the text instead. */
function scriptOf(path, cachedData) {
  const body = readFileSync(path, "utf8");
  return new Script(`(function (module, require, besideBundle) {${body}\n})`, {filename: basename(path), cachedData});
}

/** Compiles every function of a bundle now, which each command and thread would otherwise do again. */
exports.saveBytecode = (path) => {
  setFlagsFromString("--no-lazy");
  const script = scriptOf(path);
  setFlagsFromString("--lazy");
  writeFileSync(`${path}.bytecode`, script.createCachedData());
};

/** Gives the bundle's exports. */
exports.runBundle = (path) => {
  const bundle = {exports: {}};
  const besideBundle = (name) => new URL(name, pathToFileURL(path)).href;
  scriptOf(path, readFileSync(`${path}.bytecode`)).runInThisContext()(bundle, require, besideBundle);
  return bundle.exports;
};

/** Code that runs from bytecode has no `import()` of its own. */
exports.importFile = (path) => import(pathToFileURL(path).href);
