import {parquetReadObjects} from "hyparquet";
import {compressors} from "hyparquet-compressors";
import {InputError, messageOf} from "./input-error.js";
import {fromRecords, type RawTable} from "./raw-table.js";

/** Users' Parquet goes through hyparquet, because the SQL engine lacks the brotli and lz4 codecs. */
export async function readParquet(source: string, bytes: Uint8Array): Promise<RawTable> {
  const records = await parquetReadObjects({file: new Uint8Array(bytes).buffer, compressors}).catch((error) => {
    throw new InputError(`${source} is not a readable Parquet file (${messageOf(error)}). Write or copy it again.`);
  });
  return fromRecords(source, records, (row) => `${source}, row ${row + 1}`);
}
