import {chromiumPath} from "../../scripts/chromium.js";
import {serve} from "../../scripts/static-server.js";
import {folderWith, recount} from "./cli.js";

/** Builds the default project once for all browser tests. RECOUNT_SITE names a built site to use instead. */
export default async function setup({provide}) {
  chromiumPath();
  const scratch = folderWith();
  const folder = process.env.RECOUNT_SITE ?? scratch.path;
  if (folder === scratch.path) {
    const {status, stderr} = await recount(["build", "--offline", "--out", folder]);
    if (status !== 0) throw new Error(stderr);
  }
  const server = await serve(folder);
  provide("site", {folder, url: server.url});
  return () => {
    server.close();
    scratch.remove();
  };
}
