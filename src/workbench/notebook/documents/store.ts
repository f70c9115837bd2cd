import * as z from "zod";
import {cellSchema, fileSchema, readJson, titleOf} from "./format.js";

const storedCell = cellSchema.extend({id: z.string()});

const recordSchema = fileSchema.extend({
  cells: z.array(storedCell),
  /** The latest last, each with the place that it had. */
  deleted: z.array(z.object({cell: storedCell, index: z.int()})),
  /** False for code from a link or a file, until the reader lets it run. */
  isTrusted: z.boolean(),
  savedAt: z.number(),
});

export type Stored = z.infer<typeof recordSchema>;

interface Listing {
  id: string;
  title: string;
  savedAt: number;
  isTrusted: boolean;
}

/** The notebooks that this browser keeps for one site. `storage` throws where the browser forbids it. */
export class Store {
  private readonly prefix: string;

  constructor(
    private readonly storage: () => Storage,
    site: string,
  ) {
    this.prefix = `recount-notebook ${site} `;
  }

  keyOf(id: string): string {
    return this.prefix + id;
  }

  read(id: string): Stored | undefined {
    const text = this.storage().getItem(this.keyOf(id));
    return text === null ? undefined : readJson(text, "The saved notebook", recordSchema);
  }

  write(id: string, record: Stored): void {
    this.storage().setItem(this.keyOf(id), JSON.stringify(record));
  }

  delete(id: string): void {
    this.storage().removeItem(this.keyOf(id));
  }

  /** The latest first. One that cannot be read is left out, and left alone. */
  list(): Listing[] {
    const keys = attempt(() => Array.from({length: this.storage().length}, (_, at) => this.storage().key(at) ?? ""));
    return (keys ?? [])
      .flatMap((key) => {
        const id = key.slice(this.prefix.length);
        const record = key.startsWith(this.prefix) && attempt(() => this.read(id));
        return record ? {id, title: titleOf(record.cells), savedAt: record.savedAt, isTrusted: record.isTrusted} : [];
      })
      .sort((a, b) => b.savedAt - a.savedAt);
  }
}

export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
