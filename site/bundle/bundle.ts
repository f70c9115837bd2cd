import {existsSync, readFileSync} from "node:fs";
import {mkdir} from "node:fs/promises";
import {dirname} from "node:path";
import {unzipSync, zipSync} from "fflate";
import writeFileAtomic from "write-file-atomic";
import {buildAndCheck} from "../../loaders/check.js";
import {readContent} from "../../loaders/content.js";
import {manuscriptPath, publishedManuscript} from "../../loaders/paper/published.js";
import type {Project} from "../../loaders/project.js";
import type {Judgement} from "../../src/publish/claims/claim.js";
import {tableFile} from "../../src/publish/manifest.js";
import {passagesOf, textOf} from "../../src/publish/paper/manuscript.js";
import {InputError} from "../../src/tables/input-error.js";
import {siteFiles} from "../build.js";
import {publishedCode} from "../code.js";
import {RESULTS_FOLDER} from "../finish.js";
import {ownModules} from "../study-pages.js";
import {findLeaks} from "./leaks.js";
import {identitiesOf, keysOf} from "./secrets.js";
import {summaryPage} from "./summary.js";

type Files = [string, Uint8Array][];

export interface Bundled {
  bytes: number;
  judgements: Judgement[];
  /** How many of the manuscript's numbers the Paper page will mark as wrong. */
  wrong: number;
  /** Pictures, PDFs and recordings, which a search for text cannot see into. */
  opaque: string[];
}

const MOST_LEAKS_SHOWN = 20;
/** A real time would tell the author's time zone, and make two bundles of one project differ. */
const FIXED_TIME = new Date(2000, 0, 1);

/** Writes the archive for reviewers, or nothing at all if it would give away what it must not. */
export async function writeBundle(given: Project, out: string, isAnonymous: boolean): Promise<Bundled> {
  requireReplaceable(out);
  const project = {...given, isAnonymous};
  const secrets = [...keysOf(project), ...(isAnonymous ? await identitiesOf(project) : [])];
  const {built, judgements, checked} = await buildAndCheck(project, manuscriptPath(project));
  const inputs = built.flatMap(({inputs}) => inputs);
  const requireClean = async (files: Files): Promise<void> => {
    const leaks = await findLeaks(files, secrets, inputs);
    if (leaks.length > 0) throw refusal(leaks, isAnonymous);
  };
  const summary: Files = [["index.html", Buffer.from(await summaryPage(project, built, judgements))]];
  const tables: Files = built.flatMap(({entry, parquet}) =>
    entry.tables.map(({name}): Files[0] => [
      `site/${RESULTS_FOLDER}/${tableFile(entry.name, name)}`,
      readContent(parquet[name]),
    ]),
  );
  // In the site's own file, a change of type may split a name.
  const blocks = project.paper.file ? (await publishedManuscript(project)).blocks : [];
  const paper: Files = [["the manuscript", Buffer.from(blocks.flatMap(passagesOf).map(textOf).join("\n"))]];
  // Most leaks are in these, and need not wait for the site.
  await requireClean([...summary, ...paper, ...tables, ...(await publishedCode(await ownModules(project)))]);
  const site: Files = [...(await siteFiles(project))].flatMap(([path, content]) =>
    path.startsWith(".") ? [] : [[`site/${path}`, readContent(content)]],
  );
  const isSearched = (name: string, bytes: Uint8Array): boolean =>
    name.endsWith(".parquet") && tables.some(([, table]) => Buffer.compare(table, bytes) === 0);
  await requireClean(site.filter(([name, bytes]) => !isSearched(name, bytes)));
  const archive = zipSync(Object.fromEntries([...summary, ...site]), {mtime: FIXED_TIME});
  await mkdir(dirname(out), {recursive: true});
  await writeFileAtomic(out, Buffer.from(archive.buffer, archive.byteOffset, archive.length));
  const opaque = site.flatMap(([name]) => (/\.(png|jpe?g|gif|webp|avif|pdf|mp[34]|webm)$/i.test(name) ? name : []));
  return {bytes: archive.length, judgements, wrong: checked.filter(({verdict}) => verdict === "wrong").length, opaque};
}

function requireReplaceable(out: string): void {
  if (!existsSync(out) || isBundle(readFileSync(out))) return;
  throw new InputError(`${out} exists, and is not a bundle that Recount wrote. Give --out another name.`);
}

function isBundle(bytes: Uint8Array): boolean {
  const names: string[] = [];
  try {
    unzipSync(bytes, {filter: ({name}) => names.push(name) < 0});
  } catch {
    return false;
  }
  const isOwn = (name: string): boolean => name === "index.html" || name.startsWith("site/");
  return names.every(isOwn) && names.some((name) => name.startsWith("site/_file/data/results/provenance."));
}

function refusal(leaks: string[], isAnonymous: boolean): InputError {
  const shown = leaks.slice(0, MOST_LEAKS_SHOWN).map((leak) => `  ${leak.replace(`site/${RESULTS_FOLDER}/`, "")}`);
  if (leaks.length > shown.length) shown.push(`  and ${leaks.length - shown.length} more`);
  const excuse = isAnonymous ? " List a word that only looks like a name under `anonymous: {allow: […]}`." : "";
  return new InputError(
    `No bundle was written, because it would hold:\n${shown.join("\n")}\nTake these out of the data, the pages or the manuscript.${excuse}`,
  );
}
