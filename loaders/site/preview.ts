import {once} from "node:events";
import {join, resolve} from "node:path";
import {watch} from "chokidar";
import {isDynamicPattern} from "tinyglobby";
import {messageOf} from "../../src/tables/input-error.js";
import {PACKAGE_ROOT} from "../paths.js";
import {type Project, readProject} from "../project.js";
import {buildEntries} from "./archive.js";
import {runFramework} from "./framework.js";
import {Stage} from "./stage.js";

/** Lets a program finish writing a file, or several. */
const SETTLE_MS = 150;

/** Serves the project on loopback until Framework ends, and gives its exit status. */
export async function previewSite(project: Project, {port, open}: {port?: string; open?: boolean}): Promise<number> {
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
  const flags = ["--host", "127.0.0.1", open ? "--open" : "--no-open", ...(port ? ["--port", port] : [])];
  const [status] = await once(runFramework(stage, ["preview", ...flags], "inherit"), "close");
  await watcher.close();
  return status ?? 1;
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
