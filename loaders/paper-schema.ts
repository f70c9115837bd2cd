import * as z from "zod";
import type {Author} from "../src/publish/manifest.js";

const name = z.string().trim().min(1);

const author = z.union(
  [
    name,
    z.strictObject({
      name,
      affiliation: z.union([name, z.array(name)]).optional(),
      url: z.url({protocol: /^(https?|mailto)$/}).optional(),
    }),
  ],
  "give a name, or {name, affiliation, url} with a url that starts with https: or mailto:",
);

/** The project file's keys that describe the paper. */
export const paperFields = {
  authors: z.array(author).default([]),
  abstract: z.string().optional(),
  citation: z.string().optional().describe("Shown as it is written, such as a BibTeX entry."),
  anonymous: z
    .strictObject({
      forbid: z.array(name).default([]).describe("Further names that an anonymous bundle must not hold."),
      allow: z.array(name).default([]).describe("Words that look like a name here but are not, such as Long."),
    })
    .prefault({}),
};

export function toAuthors(given: z.infer<typeof author>[]): Author[] {
  return given.map((one) =>
    typeof one === "string"
      ? {name: one, affiliations: []}
      : {name: one.name, url: one.url, affiliations: [one.affiliation ?? []].flat()},
  );
}
