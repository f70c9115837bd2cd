// Framework reads this in a staged copy of the site (see site/stage.ts), beside the project's site.json.
import {mkdirSync, readFileSync} from "node:fs";
import {createRequire} from "node:module";

const root = "src";
const {title, pages} = JSON.parse(readFileSync("site.json", "utf8"));

// Framework asks a fixed address for the latest version of each of these, unless its cache has a folder for one.
const LOOKED_UP = `@observablehq/plot @observablehq/sample-datasets apache-arrow arquero d3 d3-dsv echarts htl leaflet
  lodash mapbox-gl parquet-wasm react react-dom topojson-client`;
for (const name of LOOKED_UP.split(/\s+/))
  mkdirSync(`${root}/.observablehq/cache/_npm/${name}@0.0.0`, {recursive: true});

// Makes an accidental download fail on machines that are online, too.
globalThis.fetch = async (url) => {
  throw new Error(`A page needs ${url}. Import each library by its bare name, as in: import {html} from "htl".`);
};

export default {
  root,
  title,
  pages,
  dynamicPaths: ["/data/results.zip"],
  style: "style.css",
  globalStylesheets: [],
  // Framework remembers that the sidebar is open, even on a screen so narrow that it then covers the next page.
  head: `<link rel="icon" href="icon.svg" type="image/svg+xml">
<script>if (innerWidth < 1008) sessionStorage.removeItem("observablehq-sidebar");</script>`,
  footer: "Built with Recount. Nothing on this site sends a request elsewhere.",
  pager: false,
  typographer: true,
  // A plain file server does not add ".html".
  preserveExtension: true,
  interpreters: {".ts": [process.execPath, createRequire(import.meta.url).resolve("tsx/cli")]},
};
