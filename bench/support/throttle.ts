import {once} from "node:events";
import {type AddressInfo, connect, createServer} from "node:net";
import {setTimeout} from "node:timers/promises";
import type {StaticServer} from "../../scripts/static-server.js";

/** A slow line to a loopback server, shared by all connections. Chromium's own throttling misses workers' requests. */
export async function throttled(url: string, line: {megabits: number; latencyMs: number}): Promise<StaticServer> {
  const target = new URL(url);
  let freeAt = 0;
  const proxy = createServer({noDelay: true}, async (client) => {
    const server = connect(Number(target.port), target.hostname);
    client.on("error", () => {}).on("close", () => server.destroy());
    client.on("data", async (request) => server.write(await setTimeout(line.latencyMs, request)));
    try {
      for await (const chunk of server) {
        freeAt = Math.max(freeAt, performance.now()) + (8 * chunk.length) / (1000 * line.megabits);
        client.write(await setTimeout(freeAt - performance.now(), chunk));
      }
    } catch {
      // The browser has closed the connection.
    }
    client.end();
  });
  await once(proxy.listen(0, target.hostname), "listening");
  const {port} = proxy.address() as AddressInfo;
  return {url: `http://${target.hostname}:${port}${target.pathname}`, close: () => proxy.close()};
}
