import {JSDOM} from "jsdom";

/** Lets the code that draws pages run in Node. It defines no `window`, by which libraries tell a browser. */
export function installDocument(): void {
  if (globalThis.document) return;
  const {document, Node, NodeList, HTMLCollection, XMLSerializer} = new JSDOM().window;
  Object.assign(globalThis, {document, Node, NodeList, HTMLCollection, XMLSerializer});
}
