import {once} from "node:events";
import {existsSync, readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import type {Readable} from "node:stream";
import {text} from "node:stream/consumers";
import {globSync} from "tinyglobby";
import {type Content, isKept} from "../loaders/content.js";
import type {Project} from "../loaders/project.js";
import type {BuiltEntry} from "../loaders/workspace.js";
import {InputError} from "../src/tables/input-error.js";
import {buildEntries, entryFiles} from "./archive.js";
import {requireEmbedsFound} from "./embeds.js";
import {finishSite, RESULTS_FOLDER} from "./finish.js";
import {runFramework} from "./framework.js";
import {contentHash, readWritten, type Written, writeOutput} from "./output-folder.js";
import {Stage} from "./stage.js";

/** Lists the files in a site's folder that the next build may replace. */
const RECORD = ".recount-site";

/** Writes the static site to `out`, which keeps what it had unless the whole build succeeds. */
export async function buildSite(project: Project, out: string, collect?: () => Promise<void>): Promise<void> {
  requireSiteFolder(out);
  const files = await siteFiles(project, collect);
  writeOutput(out, RECORD, files, readWritten(out, RECORD) ?? unlistedSite(out));
}

export async function siteFiles(project: Project, collect?: () => Promise<void>): Promise<Map<string, Content>> {
  // The entries go ahead of the loader, which then finds them cached, so that bad input gets its message alone.
  const complete = await entriesIfComplete(project);
  if (!complete) await collect?.();
  const entries = complete ?? (await buildEntries(project));
  await requireEmbedsFound(project, entries);
  // No sooner: a stage listens for Ctrl+C in order to remove itself, and could not hear it in the middle of a long import.
  const stage = await Stage.create();
  const code = await stage.sync(project, false);
  const framework = runFramework(stage, ["build"], ["ignore", "ignore", "pipe"]);
  const [log, [status]] = await Promise.all([text(framework.stderr as Readable), once(framework, "close")]);
  if (status !== 0)
    throw new InputError(`The pages could not be built.\n${log.replaceAll(`${stage.folder}/`, "").trim()}`);
  const site = join(stage.folder, "dist");
  await finishSite(site, join(stage.folder, "src"), code);
  const paths = globSync("**", {cwd: site, dot: true}).sort();
  const files = new Map<string, Content>(paths.map((path) => [path, readFileSync(join(site, path))]));
  for (const [name, content] of entries.flatMap((entry) => Object.entries(entryFiles(entry)))) {
    if (isKept(content)) files.set(`${RESULTS_FOLDER}/${name}`, content);
  }
  return files;
}

/** The entries, if they can be built and none lacks a response. That spares a plan of calls. */
async function entriesIfComplete(project: Project): Promise<BuiltEntry[] | undefined> {
  const entries = await buildEntries(project).catch(() => undefined);
  const isWhole = ({entry: {responses}}: BuiltEntry): boolean =>
    responses === undefined || (responses.length > 0 && responses.every(({pending}) => pending === 0));
  return entries?.every(isWhole) ? entries : undefined;
}

/** A site is published whole, so it must not land among the user's data. A checkout for GitHub Pages is welcome. */
function requireSiteFolder(out: string): void {
  if (!existsSync(out) || existsSync(join(out, RECORD))) return;
  if (readdirSync(out).every((name) => /^(\.|CNAME$|README|LICEN[CS]E)/.test(name))) return;
  throw new InputError(`${out} holds files that Recount did not build. Give --out a new or empty folder.`);
}

/** A record in its first format lists no files. Its site is Framework's folders, and the pages that Framework signed. */
function unlistedSite(out: string): Written {
  if (!existsSync(join(out, RECORD))) return {};
  const files = globSync(["_{file,import,node,observablehq}/**", "**/*.html"], {cwd: out}).flatMap((path) => {
    const bytes = readFileSync(join(out, path));
    const isOwn = path.startsWith("_") || bytes.includes('name="generator" content="Observable Framework');
    return isOwn ? [[path, [contentHash(bytes)]]] : [];
  });
  return Object.fromEntries(files);
}
