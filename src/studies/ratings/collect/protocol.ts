import * as z from "zod";
import {numberReader} from "../../../study/answers.js";
import {defineProtocol, type Parser, type Reply, samples, system, user} from "../../../study/protocol.js";
import {aloud, json} from "../../../study/replies.js";
import {InputError} from "../../../tables/input-error.js";
import type {RatingsSettings} from "../settings.js";
import {QUESTIONS, tables} from "../tables.js";

type Role = "base" | "focal";
type Scale = readonly [lo: number, hi: number];
type Scores = Record<string, number>;

/** The calls of each format, each with the questions that it asks, in order. */
const FORMATS = {
  "base-first": [["base", "focal"]],
  "focal-first": [["focal", "base"]],
  separate: [["base"], ["focal"]],
} satisfies Record<string, Role[][]>;

const FORMAT_NAMES = Object.keys(FORMATS) as (keyof typeof FORMATS)[];

const question = z.strictObject({
  name: z
    .string()
    .regex(/^\p{L}[\p{L}\p{N}_]*$/u, "use one word, such as credibility")
    .describe("The answer's field in the model's reply."),
  text: z.string().min(1),
  anchors: z.record(z.string(), z.string()).describe("Words for scores: both ends of the scale, and any between."),
});

const options = z
  .strictObject({
    base: question,
    focal: question,
    formats: z.array(z.enum(FORMAT_NAMES)).min(1).default(FORMAT_NAMES),
    samples: z.int().min(1).max(1000).default(1),
    temperature: z.number().min(0).max(2).default(0),
  })
  .refine(({base, focal}) => base.name !== focal.name, {path: ["focal", "name"], error: "the two names must differ"});

export const protocol = defineProtocol(tables, {
  options,
  prompts: {
    system: "You are taking part in a survey. Read the text, then answer with your own ratings.",
    question: "{{name}}: {{text}} Give a whole number from {{lo}} to {{hi}} ({{anchors}}).",
    rating: "Text:\n{{item}}\n\n{{questions}}\n\nReply with a JSON object that has these fields only: {{names}}.",
  },
  *tasks({model, family, options, settings, rows, prompt, ask, emit, exclude}) {
    const scale = checkedScale((settings as RatingsSettings).scale, options);
    const [lo, hi] = scale;
    const items = rows("items");
    if (items.length === 0) {
      throw new InputError("To collect ratings, add a source named items, with the columns item and text.");
    }
    const wording = (role: Role): string => {
      const {name, text, anchors} = options[role];
      const ordered = Object.entries(anchors).sort(([a], [b]) => Number(a) - Number(b));
      return prompt("question", {name, text, lo, hi, anchors: ordered.map((pair) => pair.join(" = ")).join(", ")});
    };
    if (
      prompt("rating", {item: "a", questions: "", names: ""}) ===
      prompt("rating", {item: "b", questions: "", names: ""})
    ) {
      throw new InputError("recount.yaml: the prompt rating lacks {{item}}, so no model would see the items. Add it.");
    }
    const opening = prompt("system") ? [system(prompt("system"))] : [];
    const rater = (roles: Role[]): ((item: string, sample: number) => Promise<Reply<Scores>>) => {
      const names = roles.map((role) => options[role].name);
      const [questions, fields] = [roles.map(wording).join("\n"), names.join(", ")];
      const schema = z.strictObject(Object.fromEntries(names.map((name) => [name, z.int().min(lo).max(hi)])));
      const example = JSON.stringify(Object.fromEntries(names.map((name) => [name, lo])));
      const parse = scoresOf(names, scale);
      return (item, sample) => {
        const messages = [...opening, user(prompt("rating", {item, questions, names: fields}))];
        return ask({messages, sample, maxTokens: 64, temperature: options.temperature, schema, example}, parse);
      };
    };
    const formats = [...new Set(options.formats)].map((format) => ({format, raters: FORMATS[format].map(rater)}));

    for (const {item, text, group} of items) {
      const rateIn = async ({format, raters}: (typeof formats)[number], sample: number): Promise<void> => {
        const replies = await Promise.all(raters.map((rate) => rate(text, sample)));
        const failed = replies.find(({outcome}) => outcome !== "answered");
        if (failed) return exclude("model_scores", `with a reply that was ${failed.outcome}`);
        const scores: Scores = Object.assign({}, ...replies.map(({value}) => value));
        const [base, focal] = [scores[options.base.name], scores[options.focal.name]];
        const exchanges = replies.map(({id}) => id).join(" ");
        emit("model_scores", {model, family, format, item, group, sample: sample + 1, base, focal, exchanges});
      };
      yield async () => {
        await Promise.all(formats.map((format) => samples(options.samples, (sample) => rateIn(format, sample))));
      };
    }
  },
});

function checkedScale(scale: Scale | undefined, questions: Record<Role, z.infer<typeof question>>): Scale {
  if (!scale?.every(Number.isInteger)) {
    throw new InputError("To collect ratings, give two whole numbers under `settings:`, such as `scale: [1, 7]`.");
  }
  for (const role of QUESTIONS) {
    const scores = Object.keys(questions[role].anchors).map(Number);
    if (Math.min(...scores) === scale[0] && Math.max(...scores) === scale[1]) continue;
    throw new InputError(
      `The anchors of the ${role} question must run from ${scale[0]} to ${scale[1]}, as the setting \`scale\` does. ` +
        `Write them as {${scale[0]}: not at all, ${scale[1]}: very}.`,
    );
  }
  return scale;
}

/** Reads the scores by name, or a number in prose where one question was asked. A score off the scale is no answer. */
export function scoresOf(names: readonly string[], [lo, hi]: Scale): Parser<Scores> {
  const written = z.string().regex(/^\s*-?\d+\s*$/);
  const score = z.union([z.number(), written.transform(Number)]).pipe(z.int().min(lo).max(hi));
  const inJson = json(z.object(Object.fromEntries(names.map((name) => [name, score]))));
  const inProse = numberReader([lo, hi]);
  return aloud((reply) => {
    const scores = inJson(reply);
    if (scores || names.length > 1 || /\{\s*"/.test(reply.text)) return scores;
    const {data} = score.safeParse(inProse(reply.text));
    return data === undefined ? undefined : {[names[0]]: data};
  });
}
