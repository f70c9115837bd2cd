import {once} from "node:events";
import {createServer} from "node:net";
import {join, resolve} from "node:path";
import {createInterface} from "node:readline";
import type {Readable} from "node:stream";
import {watch} from "chokidar";
import {isDynamicPattern} from "tinyglobby";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {type Project, readProject} from "../loaders/project.js";
import {InputError, messageOf} from "../src/tables/input-error.js";
import {buildEntries} from "./archive.js";
import {runFramework} from "./framework.js";
import {Stage} from "./stage.js";

/** Lets a program finish writing a file, or several. */
const SETTLE_MS = 150;
const HOST = "127.0.0.1";

/** Serves the project on loopback until Framework ends, and gives its exit status. */
export async function previewSite(project: Project, {port, open}: {port?: string; open?: boolean}): Promise<number> {
  if (port) await requireFree(port);
  const stage = await Stage.create();
  const watcher = watch([join(PACKAGE_ROOT, "src"), ...inputsOf(project)], {
    ignoreInitial: true,
    ignored: (path) => /[\\/](node_modules|\.git)$/.test(path),
  });
  const report = (error: unknown): void => console.error(`error: ${messageOf(error)}`);
  const refresh = async (): Promise<void> => {
    const current = await readProject(project.folder);
    watcher.add(inputsOf(current));
    await stage.sync(current, true);
    await buildEntries(current);
  };
  await once(watcher, "ready");
  await stage.sync(project, true);
  let queue = buildEntries(project).then(() => {}, report);
  let timer: NodeJS.Timeout | undefined;
  watcher.on("error", report).on("all", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      // Bad input is reported by the loader, which also puts the message on the page.
      queue = queue
        .then(refresh)
        .catch(() => {})
        .then(() => stage.invalidateData());
    }, SETTLE_MS);
  });
  await queue;
  const flags = ["--host", HOST, open ? "--open" : "--no-open", ...(port ? ["--port", port] : [])];
  const framework = runFramework(stage, ["preview", ...flags], ["ignore", "pipe", "inherit"]);
  announceAddress(framework.stdout as Readable);
  const [status] = await once(framework, "close");
  await watcher.close();
  return status ?? 1;
}

/** Framework would end with a stack trace. */
async function requireFree(port: string): Promise<void> {
  const server = createServer().listen(Number(port), HOST);
  await once(server, "listening").catch((error) => {
    throw new InputError(`${messageOf(error)}. Give another --port, or leave it out to take a free one.`);
  });
  await once(server.close(), "close");
}

/** After its address, Framework logs every request, which would bury the errors. */
function announceAddress(log: Readable): void {
  const lines = createInterface({input: log}).on("line", (line) => {
    const address = /http:\/\/[\d.:]+\//.exec(line)?.[0];
    if (!address) return;
    console.log(`The preview is at ${address} and follows your files. Ctrl+C stops it.`);
    lines.removeAllListeners("line");
  });
}

/** The project's folder, and the fixed part of each source's path, which may lie outside it. */
function inputsOf({folder, studies}: Project): string[] {
  const patterns = studies
    .flatMap(({sources}) => Object.values(sources).flat())
    .flatMap((location) => (typeof location === "string" ? location : "path" in location ? location.path : []));
  const fixedPart = (pattern: string): string => {
    const parts = pattern.split("/");
    const wild = parts.findIndex((part) => part !== "" && isDynamicPattern(part));
    return wild < 0 ? pattern : parts.slice(0, wild).join("/");
  };
  return [folder, ...patterns.map((pattern) => resolve(folder, fixedPart(pattern)))];
}
