/** Each data loader's last good output. It lies in the project, not the cache, because it cannot always be had again. */

import {mkdir, readdir, readFile, rm, writeFile} from "node:fs/promises";
import {join, relative, sep} from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import {getOrAdd} from "../src/tables/get-or-add.js";
import {InputError} from "../src/tables/input-error.js";
import {runDataLoader} from "./data-loader.js";
import {sha256} from "./hash.js";

const KEPT_FOLDER = ".recount/loaded";
const RECORD = "kept.json";

const hash = z.string().regex(/^[\da-f]{64}$/);
/** The output's hash, which names its file, and that of the loader that printed it. */
const recordSchema = z.object({version: z.literal(1), output: hash, loader: hash});
type Kept = z.output<typeof recordSchema>;

export class KeptOutput {
  private readonly name: string;
  private readonly place: string;

  constructor(
    private readonly folder: string,
    private readonly loader: string,
  ) {
    this.name = relative(folder, loader).replaceAll(sep, "/");
    this.place = join(folder, KEPT_FOLDER, encodeURIComponent(this.name));
  }

  /** The kept output. The loader is run only if there is none. */
  async read(): Promise<Buffer> {
    const kept = (await this.record()) ?? (await this.runOnce());
    const bytes = await readFile(join(this.place, kept.output)).catch(() => undefined);
    if (bytes && sha256(bytes) === kept.output) return bytes;
    throw new InputError(
      `The kept output of ${this.name} is missing or was changed. Run \`recount build\` to get it anew.`,
    );
  }

  /** For a build that must not run the loader. */
  async require(): Promise<void> {
    if (await this.record()) return;
    throw new InputError(`The data loader ${this.name} has no kept output yet. Build once without --offline.`);
  }

  /** A sentence for the user, if the loader was edited after it printed the kept output. */
  async staleness(): Promise<string | undefined> {
    const kept = await this.record();
    if (!kept || kept.loader === (await this.loaderHash())) return undefined;
    return `${this.name} has changed since its output was kept. \`recount build\` runs it again.`;
  }

  /** Runs the loader, and makes its output the kept one. What it returns then keeps either that or the earlier one. */
  async refresh(): Promise<(isGood: boolean) => Promise<void>> {
    const earlier = await this.record().catch(() => undefined);
    const fresh = await this.run();
    return async (isGood) => {
      const kept = isGood ? fresh : (earlier ?? fresh);
      await this.point(kept);
      for (const file of await readdir(this.place))
        if (file !== kept.output && hash.safeParse(file).success) await rm(join(this.place, file));
    };
  }

  private async record(): Promise<Kept | undefined> {
    const text = await readFile(join(this.place, RECORD), "utf8").catch(() => undefined);
    try {
      return text === undefined ? undefined : recordSchema.parse(JSON.parse(text));
    } catch {
      throw new InputError(`${join(this.place, RECORD)} is damaged, or from a newer Recount. Run \`recount build\`.`);
    }
  }

  /** Two sources may name one loader. */
  private runOnce(): Promise<Kept> {
    return getOrAdd(running, this.place, () => this.run().finally(() => running.delete(this.place)));
  }

  private async run(): Promise<Kept> {
    const loader = await this.loaderHash();
    const bytes = await runDataLoader(this.folder, this.loader);
    const kept: Kept = {version: 1, output: sha256(bytes), loader};
    await mkdir(this.place, {recursive: true});
    // Git must not change their line endings, and so their hashes.
    await writeFile(join(this.folder, KEPT_FOLDER, ".gitattributes"), "* -text\n");
    await writeFileAtomic(join(this.place, kept.output), bytes);
    await this.point(kept);
    return kept;
  }

  private point(kept: Kept): Promise<void> {
    return writeFileAtomic(join(this.place, RECORD), `${JSON.stringify(kept)}\n`);
  }

  private async loaderHash(): Promise<string> {
    return sha256((await readFile(this.loader, "utf8")).replaceAll("\r\n", "\n"));
  }
}

const running = new Map<string, Promise<Kept>>();

/** Runs each loader and then `use`. If any of that fails, each loader's last good output stays the kept one. */
export async function withFreshOutputs(outputs: readonly KeptOutput[], use: () => Promise<void>): Promise<void> {
  const settles = [];
  let isGood = false;
  try {
    for (const output of outputs) settles.push(await output.refresh());
    await use();
    isGood = true;
  } finally {
    for (const settle of settles) await settle(isGood);
  }
}
