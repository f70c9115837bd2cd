import {once} from "node:events";
import {existsSync, readdirSync, renameSync, rmSync} from "node:fs";
import {cp, mkdir, writeFile} from "node:fs/promises";
import {basename, dirname, join} from "node:path";
import type {Readable} from "node:stream";
import {text} from "node:stream/consumers";
import {InputError} from "../../src/tables/input-error.js";
import type {Project} from "../project.js";
import type {BuiltEntry} from "../workspace.js";
import {buildEntries} from "./archive.js";
import {requireEmbedsFound} from "./embeds.js";
import {finishSite} from "./finish.js";
import {runFramework} from "./framework.js";
import {Stage} from "./stage.js";

/** Marks a folder that a build may replace. */
const MARKER = ".recount-site";

/** Writes the static site to `out`, which keeps what it had unless the whole build succeeds. */
export async function buildSite(project: Project, out: string, collect?: () => Promise<void>): Promise<void> {
  requireReplaceable(out);
  const stage = await Stage.create();
  // The entries go ahead of the loader, which then finds them cached, so that bad input gets its message alone.
  const [code, complete] = await Promise.all([stage.sync(project, false), entriesIfComplete(project)]);
  if (!complete) await collect?.();
  await requireEmbedsFound(project, complete ?? (await buildEntries(project)));
  const framework = runFramework(stage, ["build"], ["ignore", "ignore", "pipe"]);
  const [log, [status]] = await Promise.all([text(framework.stderr as Readable), once(framework, "close")]);
  if (status !== 0)
    throw new InputError(`The pages could not be built.\n${log.replaceAll(`${stage.folder}/`, "").trim()}`);
  const site = join(stage.folder, "dist");
  await finishSite(site, join(stage.folder, "src"), code);
  await writeFile(join(site, MARKER), "Built by Recount. The next build replaces this folder.\n");
  await replaceFolder(out, site);
}

/** The entries, if they can be built and none lacks a response. That spares a plan of calls. */
async function entriesIfComplete(project: Project): Promise<BuiltEntry[] | undefined> {
  const entries = await buildEntries(project).catch(() => undefined);
  const isWhole = ({entry: {responses}}: BuiltEntry): boolean =>
    responses === undefined || (responses.length > 0 && responses.every(({pending}) => pending === 0));
  return entries?.every(isWhole) ? entries : undefined;
}

function requireReplaceable(out: string): void {
  if (!existsSync(out) || existsSync(join(out, MARKER)) || readdirSync(out).length === 0) return;
  throw new InputError(`${out} holds files that Recount did not build. Give --out a new or empty folder.`);
}

/** Copies beside the target first, so that a full disk or an interrupt finds the old site whole. */
async function replaceFolder(target: string, source: string): Promise<void> {
  const [next, previous] = ["next", "previous"].map((role) =>
    join(dirname(target), `.${basename(target)}-${role}-${process.pid}`),
  );
  process.on("exit", () => rmSync(next, {recursive: true, force: true}));
  await mkdir(dirname(target), {recursive: true});
  await cp(source, next, {recursive: true});
  if (existsSync(target)) renameSync(target, previous);
  renameSync(next, target);
  rmSync(previous, {recursive: true, force: true});
}
