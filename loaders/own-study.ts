import {existsSync, readFileSync} from "node:fs";
import {mkdir, readFile} from "node:fs/promises";
import {SourceMap, type SourceMapping} from "node:module";
import {dirname, join, resolve} from "node:path";
import writeFileAtomic from "write-file-atomic";
import {loadStudy, STUDY_IDS} from "../src/studies/registry.js";
import {defineStudy} from "../src/study/define-study.js";
import {EntryError, type InputError, isInputError, messageOf, quoted} from "../src/tables/input-error.js";
import {sha256} from "./hash.js";
import {compiledPath} from "./own-study-module.js";
import {failedIn, isProjectCode, mistakeAt, STUDY_OPTIONS} from "./project-code.js";
import {type EntrySpec, OWN_STUDY} from "./project-schema.js";
import {importFile} from "./run-bundle.cjs";

/** By the hash of each study that was compiled: the way back from a stack trace to the project's files. */
const compiled = new Map<string, {map: SourceMap; folder: string; files: string[]}>();

/** Where `study` is a path, compiles that study, and gives the entry with the study's id in the path's place. */
export async function withOwnStudy<Spec extends Pick<EntrySpec, "study" | "design">>(
  folder: string,
  spec: Spec,
): Promise<Spec & Pick<EntrySpec, "code" | "own">> {
  if (!OWN_STUDY.test(spec.study)) return spec;
  const file = resolve(folder, spec.study);
  if (!existsSync(file)) throw new EntryError(["study"], `${quoted(spec.study)} does not exist. Correct the path`);
  const {code, own} = await compile(folder, file);
  try {
    const exported = await importFile(compiledPath(code));
    if (!exported.study && !exported.studyFor) throw new Error("it must `export const study = defineStudy({…})`");
    const {id} = defineStudy(await loadStudy({study: spec.study, design: spec.design, code}));
    if (STUDY_IDS.includes(id)) throw new Error(`Recount has a study with the id ${quoted(id)}. Choose another id`);
    await loadStudy({study: id, design: spec.design, code});
    return {...spec, study: id, code, own};
  } catch (error) {
    const located = withOwnLine(error);
    throw isInputError(located) ? located : mistakeAt(file, undefined, messageOf(error));
  }
}

/** One file that holds the study and all that it imports, so that each thread loads it at once. */
async function compile(folder: string, file: string): Promise<Required<Pick<EntrySpec, "code" | "own">>> {
  const {build} = await import("esbuild");
  const {outputFiles, metafile} = await build({
    ...STUDY_OPTIONS,
    absWorkingDir: folder,
    entryPoints: [file],
    outfile: join(folder, "study.mjs"),
    platform: "node",
    // Libraries in it that are written as CommonJS expect `require`.
    banner: {js: 'import {createRequire as _require} from "node:module"; const require = _require(import.meta.url);'},
    sourcemap: "external",
    sourcesContent: false,
    metafile: true,
  }).catch(failedIn(folder));
  const [map, bundle] = outputFiles;
  const inputs = Object.keys(metafile.inputs).map((path) => resolve(folder, path));
  const files = inputs.filter(isProjectCode).sort();
  const code = sha256((await Promise.all(files.map(async (path) => sha256(await readFile(path))))).join());
  await mkdir(dirname(compiledPath(code)), {recursive: true});
  await writeFileAtomic(compiledPath(code), bundle.text, {fsync: false});
  compiled.set(code, {map: new SourceMap(JSON.parse(map.text)), folder, files: [file, ...files]});
  return {code, own: {file, files, compiled: sha256(bundle.contents)}};
}

/** A mistake that leaves no stack trace, such as one in SQL, at the line where that part of the study is defined. */
export function mistakeInPart(code: string, part: string, problem: string): InputError {
  const {files = []} = compiled.get(code) ?? {};
  const start = new RegExp(String.raw`^\s*(export )?(function |const )?${part}\s*[:(=]`);
  const lines = files.map(
    (file) =>
      readFileSync(file, "utf8")
        .split("\n")
        .findIndex((text) => start.test(text)) + 1,
  );
  const at = Math.max(0, lines.findIndex(Boolean));
  return mistakeAt(files[at], lines[at], problem);
}

/** Gives an error that passed through a project's own study its file and line, and passes any other on. */
export function withOwnLine(error: unknown): unknown {
  if (isInputError(error)) return error;
  for (const [, code, line, column] of String((error as Error)?.stack).matchAll(/([\da-f]{64})\.mjs:(\d+):(\d+)/g)) {
    const {map, folder = ""} = compiled.get(code) ?? {};
    const {originalSource, originalLine} = (map?.findEntry(Number(line) - 1, Number(column) - 1) ??
      {}) as SourceMapping;
    const path = originalSource && resolve(folder, decodeURIComponent(originalSource));
    if (path && isProjectCode(path)) return mistakeAt(path, originalLine + 1, messageOf(error));
  }
  return error;
}
