import asc from "assemblyscript/asc";
import * as z from "zod";
import {projectSchema} from "../loaders/project-schema.js";

async function kernelModule(): Promise<string> {
  let binary = new Uint8Array();
  const flags = [
    "-O3",
    "--enable",
    "simd",
    "--runtime",
    "stub",
    "--noAssert",
    "--importMemory",
    "--outFile",
    "kernel.wasm",
  ];
  const {error, stderr} = await asc.main(["src/stats/kernel/resample.as.ts", ...flags], {
    writeFile: (_, contents) => {
      binary = contents as Uint8Array<ArrayBuffer>;
    },
  });
  if (error) throw new Error(String(stderr));
  const base64 = (
    Buffer.from(binary)
      .toString("base64")
      .match(/.{1,112}/g) ?? []
  ).map((line) => `  "${line}"`);
  return `// Compiled from ./resample.as.ts by \`npm run generate\`.\nexport const RESAMPLE_WASM =\n${base64.join(" +\n")};\n`;
}

/** Committed, so that an install needs no compiler. A test fails when one is out of date. */
export const GENERATED_FILES: Record<string, () => Promise<string>> = {
  "src/stats/kernel/resample.generated.ts": kernelModule,
  "recount.schema.json": async () => `${JSON.stringify(z.toJSONSchema(projectSchema, {io: "input"}), null, 1)}\n`,
};
