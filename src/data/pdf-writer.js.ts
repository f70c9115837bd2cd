// Framework picks a library's build for Node, and PDFKit's needs a file system. esbuild picks the one for browsers.
import {build} from "esbuild";

const options = {bundle: true, minify: true, format: "esm", platform: "browser", target: "es2022"} as const;
await build({...options, entryPoints: ["src/workbench/exports/pdf.ts"]});
