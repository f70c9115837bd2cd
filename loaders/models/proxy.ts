import {getProxyForUrl} from "proxy-from-env";
import {Agent, type Dispatcher, ProxyAgent} from "undici";
import {isLoopback} from "./settings.js";

/** The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name for an address. To a proxy, loopback would mean itself. */
export function proxyFor(url: string): string | undefined {
  return (!isLoopback(url) && getProxyForUrl(url)) || undefined;
}

/** Without timeouts: Node's own would give up after five minutes, whatever the caller allows. */
export function dispatcherFor(url: string): Dispatcher {
  const [uri, patient] = [proxyFor(url), {headersTimeout: 0, bodyTimeout: 0}];
  return uri ? new ProxyAgent({uri, ...patient}) : new Agent(patient);
}
