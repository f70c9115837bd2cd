import {once} from "node:events";
import {createServer} from "node:http";
import type {AddressInfo} from "node:net";
import sirv from "sirv";

const SUB_PATH = "/papers/appendix/";

export interface StaticServer {
  /** The site's root, with its final slash. */
  url: string;
  close(): void;
}

/**
 * Serves a folder on loopback under a sub-path, with no rewrites and no special headers. `asHost` adds what GitHub
 * Pages does: gzip, from .gz files beside the others, and ten minutes of caching.
 */
export async function serve(folder: string, {asHost = false} = {}): Promise<StaticServer> {
  const files = sirv(folder, {extensions: ["html"], ...(asHost ? {gzip: true, maxAge: 600} : {dev: true})});
  const server = createServer((request, response) => {
    const {pathname} = new URL(request.url as string, "http://localhost");
    if (!pathname.startsWith(SUB_PATH) || !/\/$|\.\w+$/.test(pathname)) return response.writeHead(404).end();
    request.url = pathname.slice(SUB_PATH.length - 1);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    close: () => server.close().closeAllConnections(),
  };
}
