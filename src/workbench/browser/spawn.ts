import {type Remote, wrap} from "comlink";

/** True on a page with a content security policy, and in the workers that such a page starts. */
const hasPolicy =
  location.protocol === "blob:" || Boolean(globalThis.document?.querySelector("[http-equiv=Content-Security-Policy]"));

/** A worker keeps its page's policy only if it starts from a blob. This one holds its messages until `url` has loaded. */
function underPolicy(url: string): string {
  const code = `const early = [];
const hold = (event) => (event.stopImmediatePropagation(), early.push(event));
addEventListener("message", hold);
import(${JSON.stringify(url)}).then(() => {
  removeEventListener("message", hold);
  for (const {data, ports} of early) dispatchEvent(new MessageEvent("message", {data, ports: [...ports]}));
}, reportError);`;
  return URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
}

/** A module worker, and a promise of the cause should it fail to load or die. */
export function spawn(url: string): {worker: Worker; died: Promise<string>} {
  const worker = new Worker(hasPolicy ? underPolicy(url) : url, {type: "module"});
  const died = new Promise<string>((resolve) => {
    worker.addEventListener("error", ({message}) => resolve(message ?? "its code could not be loaded"));
  });
  return {worker, died};
}

/** A worker and the service that it exposes. */
export interface Connection<Service> {
  /** Comlink's own calls never settle once their worker has ended. These reject, if it died or was given a reason. */
  call<Result>(use: (service: Remote<Service>) => Promise<Result>): Promise<Result>;
  end(reason?: unknown): void;
  hasEnded: boolean;
}

/** `role` and `advice` make the message for a worker that dies. */
export function connect<Service>(url: string, role: string, advice: string): Connection<Service> {
  const {worker, died} = spawn(url);
  const service = wrap<Service>(worker);
  const failure = new AbortController();
  const connection: Connection<Service> = {
    call: (use) => unlessAborted(use(service), failure.signal),
    end(reason) {
      worker.terminate();
      connection.hasEnded = true;
      if (reason) failure.abort(reason);
    },
    hasEnded: false,
  };
  void died.then((cause) => connection.end(new Error(`The ${role} stopped (${cause}). ${advice}`)));
  return connection;
}

export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
