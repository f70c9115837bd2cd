import {html} from "htl";
import {markdown} from "./markdown-source.js";

/** Private-use characters, which Markdown leaves alone. */
const SLOT = /\uE000(\d+)\uE001/;

const asNodes = (value: unknown): (Node | string)[] =>
  Array.isArray(value) ? value.flatMap(asNodes) : [value instanceof Node ? value : String(value)];

/** Values go between the parts as text or as nodes, never as Markdown. */
export function renderMarkdown(parts: readonly string[], values: readonly unknown[] = []): HTMLElement {
  const element = html`<div class="prose">`;
  element.innerHTML = markdown.render(parts.reduce((text, part, index) => `${text}\uE000${index - 1}\uE001${part}`));
  const texts = [...element.querySelectorAll("*")].flatMap(({childNodes}) => [...childNodes]);
  for (const text of texts.filter((node) => node instanceof Text)) {
    const pieces = text.data.split(SLOT);
    text.replaceWith(...pieces.flatMap((piece, index) => (index % 2 ? asNodes(values[Number(piece)]) : piece)));
  }
  return element;
}
