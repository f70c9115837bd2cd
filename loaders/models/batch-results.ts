import {createReadStream} from "node:fs";
import * as z from "zod";
import {InputError, messageOf} from "../../src/tables/input-error.js";

/** A line of OpenAI's, Anthropic's or Gemini's results, as its request's id and the body of its reply. */
const resultLine = z.union([
  z
    .object({
      custom_id: z.string(),
      result: z.object({type: z.string(), message: z.unknown().optional(), error: z.unknown().optional()}),
    })
    .transform(({custom_id: id, result: {type, message, error}}) => ({
      id,
      body: message,
      error: message ? undefined : (error ?? type),
    })),
  z
    .object({
      custom_id: z.string(),
      response: z.object({body: z.unknown().optional()}).nullish(),
      error: z.unknown().optional(),
    })
    .transform(({custom_id: id, response, error}) => ({id, body: response && (response.body ?? {}), error})),
  z
    .object({key: z.string(), response: z.unknown().optional(), error: z.unknown().optional()})
    .transform(({key: id, response, error}) => ({id, body: response, error})),
]);

/** Node 24's `readline` also cuts at U+2028, which a reply may hold. A file may be too large for one string. */
async function* linesOf(path: string): AsyncGenerator<string> {
  const utf8 = new TextDecoder("utf-8", {fatal: true});
  let rest = "";
  try {
    for await (const chunk of createReadStream(path)) {
      const lines = utf8.decode(chunk, {stream: true}).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      yield* lines;
    }
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Give the batch's output as it was downloaded.`);
  }
  yield rest;
}

/** Each request's id in a batch's result file, with its reply or its error. */
export async function* resultsIn(path: string): AsyncGenerator<[string, unknown]> {
  let number = 0;
  for await (const line of linesOf(path)) {
    number++;
    if (line.trim() === "") continue;
    let result: z.output<typeof resultLine>;
    try {
      result = resultLine.parse(JSON.parse(line.trim()));
    } catch {
      throw new InputError(`${path}, line ${number}: not a batch result. Download the file again, and do not edit it.`);
    }
    if (!result.body && !result.error) {
      throw new InputError(`${path}, line ${number} has no response. Give the batch's output, not its input.`);
    }
    yield [result.id, result.error ? {error: result.error} : result.body];
  }
}
