import {cp, mkdir, readFile, rm, writeFile} from "node:fs/promises";
import {dirname, join, posix} from "node:path";
import {unzipSync} from "fflate";
import {glob} from "tinyglobby";
import type {Code} from "./code.js";

export const RESULTS_FOLDER = "_file/data/results";

/** A browser runs no module from disk, which would leave the page blank with no word why. */
const FROM_DISK = `<template><p class="problem">This site needs a server. In the folder that holds its index.html, run
<code>python3 -m http.server --bind 127.0.0.1</code> and open the address that it prints.</p></template>
<script>{
  const notice = document.currentScript.previousElementSibling;
  notice.replaceWith(location.protocol === "file:" ? notice.content : "");
  document.currentScript.remove();
}</script>`;

/** Completes what Framework wrote to `site` from the root `root`. */
export async function finishSite(site: string, root: string, code: Code): Promise<void> {
  await cp(join(root, code.folder), join(site, "_file", code.folder), {recursive: true});
  await unpackResults(join(site, "data/results.zip"), join(site, RESULTS_FOLDER));
  // Without it, GitHub Pages drops folders whose names start with an underscore.
  await writeFile(join(site, ".nojekyll"), "");
  for (const page of await glob("**/*.html", {cwd: site, ignore: ["_file/**"]})) {
    const html = (await readFile(join(site, page), "utf8"))
      .replace(/<main id="observablehq-main"[^>]*>/, `$&\n${FROM_DISK}`)
      // Framework's template has these barriers to access, and no option for any.
      .replace('id="observablehq-sidebar-toggle"', '$& aria-label="Show the sidebar"')
      .replace('id="observablehq-sidebar-close"', '$& aria-hidden="true"')
      .replace("<html>", '<html lang="en">')
      .replace(", maximum-scale=1", "");
    const preloading = html.replace("</head>", () => `${preloads(page, html, code)}</head>`);
    await writeFile(join(site, page), preloading);
  }
}

/** A page fetches only the files that it needs, so the loader's archive is published as a folder. */
async function unpackResults(archive: string, folder: string): Promise<void> {
  for (const [name, bytes] of Object.entries(unzipSync(await readFile(archive)))) {
    await mkdir(dirname(join(folder, name)), {recursive: true});
    await writeFile(join(folder, name), bytes);
  }
  await rm(archive);
}

/** Asks at once for the code that the page would otherwise find in three rounds: its modules', and its study's. */
function preloads(page: string, html: string, {folder, modules}: Code): string {
  const imported = [...html.matchAll(/"modulepreload" href="[./]*_import\/([^".]+)\./g)].map(([, module]) => module);
  const needed = [...imported, `studies/${posix.dirname(page)}/study`].flatMap(
    (module) => modules.get(module)?.needs ?? [],
  );
  const path = posix.relative(posix.dirname(page), `_file/${folder}`);
  return [...new Set(needed)].map((file) => `<link rel="modulepreload" href="${path}/${file}">\n`).join("");
}
