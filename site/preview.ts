import {type ChildProcess, fork} from "node:child_process";
import {once} from "node:events";
import {createServer} from "node:net";
import {dirname, join, resolve} from "node:path";
import {createInterface} from "node:readline";
import type {Readable} from "node:stream";
import {watch} from "chokidar";
import openInBrowser from "open";
import {isDynamicPattern} from "tinyglobby";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {type Project, readProject} from "../loaders/project.js";
import {sourcePatterns} from "../loaders/sources.js";
import {InputError, messageOf} from "../src/tables/input-error.js";
import {runFramework} from "./framework.js";
import {writeNotice} from "./preview-results.js";
import {Stage} from "./stage.js";

/** Lets a program finish writing a file, or several. */
const SETTLE_MS = 150;
const HOST = "127.0.0.1";

/** Serves the project on loopback until Framework ends, and gives its exit status. */
export async function previewSite(project: Project, {port, open}: {port?: string; open?: boolean}): Promise<number> {
  if (port) await requireFree(port);
  console.error("Preparing the preview…");
  const stage = await Stage.create();
  const watcher = watch([join(PACKAGE_ROOT, "src"), ...inputsOf(project)], {
    ignoreInitial: true,
    ignored: (path) => /[\\/](node_modules|\.git)$/.test(path),
  });
  const isWatching = once(watcher, "ready");
  let names = (await stage.writeOutline(project)).files;
  await writeNotice(stage.folder, names, {pending: "Reading the project…"});
  const fail = (message: string): Promise<void> => {
    console.error(`error: ${message}`);
    return writeNotice(stage.folder, names, {error: message});
  };
  let analysis: ChildProcess | undefined;
  const analyse = (when: "first" | "again"): void => {
    analysis = fork(join(PACKAGE_ROOT, "site/preview-process.js"), [stage.folder, when], {execArgv: []});
    analysis.on("message", (message) => void fail(String(message)));
  };
  process.prependListener("exit", () => analysis?.kill());
  const refresh = async (): Promise<void> => {
    analysis?.kill();
    const current = await readProject(project.folder);
    watcher.add(inputsOf(current));
    names = (await stage.writeOutline(current)).files;
    await stage.sync(current, true);
    analyse("again");
  };
  analyse("first");
  let queue: Promise<unknown> = Promise.all([isWatching, stage.sync(project, true)]);
  let timer: NodeJS.Timeout | undefined;
  watcher.on("error", (error) => console.error(`error: ${messageOf(error)}`));
  watcher.on("all", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      queue = queue.then(refresh).catch((error) => fail(messageOf(error)));
    }, SETTLE_MS);
  });
  const flags = ["--host", HOST, "--no-open", ...(port ? ["--port", port] : [])];
  const framework = runFramework(stage, ["preview", ...flags], ["ignore", "pipe", "inherit"]);
  const closed = once(framework, "close");
  const announce = async (): Promise<void> => {
    const [address] = await Promise.all([addressIn(framework.stdout as Readable), queue]);
    console.log(`The preview is at ${address} and follows your files. Ctrl+C stops it.`);
    if (open) await openInBrowser(address);
  };
  const [status] = await Promise.race([closed, announce().then(() => closed)]).finally(() => {
    framework.kill();
    analysis?.kill();
    return watcher.close();
  });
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
function addressIn(log: Readable): Promise<string> {
  return new Promise((resolve) => {
    createInterface({input: log}).on("line", (line) => {
      const address = /http:\/\/[\d.:]+\//.exec(line)?.[0];
      if (address) resolve(address);
    });
  });
}

/** The project's folder, and what may lie outside it: its manuscript, its studies' code, and the fixed part of each source's path. */
function inputsOf({folder, studies, paper}: Project): string[] {
  const fixedPart = (pattern: string): string => {
    const parts = pattern.split("/");
    const wild = parts.findIndex((part) => part !== "" && isDynamicPattern(part));
    return wild < 0 ? pattern : parts.slice(0, wild).join("/");
  };
  return [
    folder,
    ...(paper.file ? [dirname(resolve(folder, paper.file))] : []),
    ...studies.flatMap(({own}) => own?.files ?? []),
    ...sourcePatterns(studies).map((pattern) => resolve(folder, fixedPart(pattern))),
  ];
}
