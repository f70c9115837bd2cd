/** What the build tells this code about the site that it runs in; see site/code.ts. */

/** The code is served from _file/code/HASH/, however deep the page that uses it lies. */
export const SITE_ROOT = new URL("../../../", import.meta.url);

/** The address of each file in results.zip, by its name there. */
export const FILES = (globalThis as {recountFiles?: object}).recountFiles as Readonly<Record<string, string>>;
