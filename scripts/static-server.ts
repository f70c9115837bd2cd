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

/** Serves a folder on loopback as a plain host would: under a sub-path, with no rewrites and no special headers. */
export async function serve(folder: string, {gzip = false} = {}): Promise<StaticServer> {
  const files = sirv(folder, {dev: true, extensions: ["html"], gzip});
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
