import {expect, onTestFinished, test} from "vitest";
import {requireEmbedsFound} from "../../site/embeds.js";
import {folderWith} from "../support/cli.js";

const gain = {measure: "gain", by: {model: "a"}, value: 1, lo: null, hi: null, n: 9};
const entries = [{entry: {name: "mine", study: "ratings"}, analysis: {estimates: [gain]}}];
const inline = (code) => `A number: \${${code}}.\n`;

function check(page) {
  const folder = folderWith({"pages/a.md": page});
  onTestFinished(folder.remove);
  return requireEmbedsFound({folder: folder.path, claims: [{id: "main"}]}, entries);
}

test.each([
  [inline('embed.figure("yours", "gain")'), 'pages/a.md, embed.figure: There is no study "yours"'],
  [inline('embed.figure("mine", "gains")'), 'There is no figure "gains"'],
  [inline('embed.estimate("mine", "gain", {model: "b"}, {interval: true})'), 'no model "b"'],
  ['```js\ndisplay(await embed.claim("other"));\n```\n', 'No claim has the id "other"'],
])("%s stops a build", async (page, message) => {
  await expect(check(page)).rejects.toThrow(message);
});

test("embeds that exist, are computed, take another view or are only shown as code pass", async () => {
  const page = [
    inline('embed.estimate("mine", "gain", {model: "a"})'),
    inline('embed.claim("main")'),
    inline('embed.estimate("mine", "gain", {model: chosen})'),
    inline('embed.estimate("mine", "gain", {model: "b"}, {settings: {seed: 2}})'),
    'Write `embed.figure("NAME", "ID")`.\n\n```js run=false\nembed.claim("ID")\n```\n',
  ];
  await expect(check(page.join("\n"))).resolves.toBeUndefined();
});
