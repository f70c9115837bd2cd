/** True on a page with a content security policy, and in the workers that such a page starts. */
const hasPolicy =
  location.protocol === "blob:" || Boolean(globalThis.document?.querySelector("[http-equiv=Content-Security-Policy]"));

/** Firefox 157 sometimes never answers from a worker whose code is split into chunks. */
const needsWhole = globalThis.navigator?.userAgent.includes("Firefox/");

/** The copy of a worker that is one file. */
const wholeCopy = (url: string): string => url.replace(/-worker\.js$/, "-worker-whole.js");

/** A worker keeps its page's policy only if it starts from a blob. This one holds its messages until `url` has loaded. */
function underPolicy(url: string): string {
  // Firefox holds a worker's static imports to the same rule as the worker itself, so this copy has none.
  const whole = wholeCopy(url);
  const code = `const early = [];
const hold = (event) => (event.stopImmediatePropagation(), early.push(event));
addEventListener("message", hold);
import(${JSON.stringify(whole)}).then(() => {
  removeEventListener("message", hold);
  for (const {data, ports} of early) dispatchEvent(new MessageEvent("message", {data, ports: [...ports]}));
}, reportError);`;
  return URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
}

/** A module worker, and a promise of the cause should it fail to load or die. */
export function spawn(url: string): {worker: Worker; died: Promise<string>} {
  const worker = new Worker(hasPolicy ? underPolicy(url) : needsWhole ? wholeCopy(url) : url, {type: "module"});
  const died = new Promise<string>((resolve) => {
    worker.addEventListener("error", ({message}) => resolve(message ?? "its code could not be loaded"));
  });
  return {worker, died};
}
