import * as z from "zod";
import {countUp, getOrAdd} from "../get-or-add.js";
import {isRecord, type RawTable} from "../raw-table.js";
import {asText, checked, type LogRow, logTable, metricOf, text} from "./log-table.js";

const fields = z.record(z.string(), z.unknown()).nullish();

const grade = z.object({reason: text, metadata: fields, assertion: z.object({type: text}).nullish()});

const resultSchema = z.object({
  provider: z.object({id: text, label: text}),
  prompt: z.object({raw: text, label: text, display: text}),
  vars: fields,
  promptIdx: z.number().optional(),
  testIdx: z.number().optional(),
  testCase: z.object({description: text, metadata: fields}).nullish(),
  response: z.object({output: z.unknown().optional()}).nullish(),
  success: z.boolean(),
  score: z.number().nullish(),
  namedScores: z.record(z.string(), z.number().nullable()).nullish(),
  error: text,
  gradingResult: grade.extend({componentResults: z.array(grade.nullable()).nullish()}).nullish(),
  failureReason: z.number().optional(),
});

type Result = z.infer<typeof resultSchema>;

/** The `failureReason` of a call that failed. An assertion that fails has 1, and fills `error` too. */
const CALL_FAILED = 2;

const statsSchema = z.object({successes: z.number(), failures: z.number(), errors: z.number().default(0)});

/** How a verdict begins, for the assertions that word it themselves. Any other reason is the grader's error. */
const VERDICTS: Record<string, RegExp> = {
  "model-graded-closedqa": /^The submission (meets|does not meet) /,
  "answer-relevance": /^Relevance /,
  "context-recall": /^Recall /,
  "context-relevance": /^(Context r|R)elevance /,
  "context-faithfulness": /^Faithfulness /,
  similar: /^(Similarity|Distance) /,
  classifier: /^(Maximum c|C)lassification /,
};

/** Where the verdict is in the grader's own words, only promptfoo's and its providers' messages tell an error. */
const IN_OWN_WORDS = /^(model-graded-)?factuality$|rubric$|^g-eval$|^select-best$/;
const GRADER_ERRORS = [
  /^((\w+ )?API (\w+ )?error|Error (calling|parsing|invoking)|Rate limit|Request timed out|No output$)/,
  /^(\w*Error: )?(fetch failed|\w+ E[A-Z_]{5,}\b)/,
  /^(Could not (extract JSON|perform remote)|[\w-]+ produced malformed)/,
  /^(Factuality checker output|Invalid (category value|select-best verdict))/,
];

/** promptfoo scores a reply 0 when its grading model could not be reached or understood, and marks only some such. */
function isUngraded({reason, metadata, assertion}: z.infer<typeof grade>): boolean {
  const type = assertion?.type?.replace(/^not-|:(cosine|dot|euclidean)$/g, "") ?? "";
  if (metadata?.graderError) return true;
  if (!reason) return false;
  return Object.hasOwn(VERDICTS, type)
    ? !VERDICTS[type].test(reason)
    : IN_OWN_WORDS.test(type) && GRADER_ERRORS.some((error) => error.test(reason));
}

export function isPromptfooResult(value: unknown): boolean {
  return isRecord(value) && isRecord(value.provider) && isRecord(value.prompt) && "success" in value;
}

export function promptfooRun(file: Record<string, unknown>): {results: unknown[]; stats: unknown} | undefined {
  const {results, stats} = isRecord(file.results) ? file.results : file;
  return Array.isArray(results) && isPromptfooResult(results[0]) ? {results, stats} : undefined;
}

export function promptfooTable(source: string, values: readonly unknown[], stated?: unknown): RawTable {
  const results = values.map((value, index) => checked(`${source}, result ${index + 1}`, resultSchema, value));
  results.sort((a, b) => (a.testIdx ?? 0) - (b.testIdx ?? 0));
  const modelOf = modelNamer(results);
  const repeats = new Map<string, number>();
  const rows = results.map((result): LogRow => {
    const {prompt, vars, testCase, success, score, namedScores, error, failureReason, gradingResult} = result;
    const reply = asText(result.response?.output);
    const callFailed = failureReason === undefined ? reply === undefined && !!error : failureReason === CALL_FAILED;
    const grades = [gradingResult, ...(gradingResult?.componentResults ?? [])].flatMap((one) => one ?? []);
    const ungraded = grades.find(isUngraded);
    const hasFailed = callFailed || !!ungraded;
    const reasons = grades.slice(grades.length > 1 ? 1 : 0).flatMap(({reason}) => reason || []);
    const model = modelOf(result);
    const totals = {pass: Number(success), score: score ?? Number(success)};
    const variant = asText(prompt.label ?? prompt.display);
    const item = itemOf(result);
    return {
      model,
      variant,
      item,
      sample: countUp(repeats, JSON.stringify([model, variant, item])),
      input: asText(prompt.raw),
      reply,
      scores: hasFailed ? {} : {...totals, ...namedScores, ...totals},
      explanation: hasFailed ? undefined : reasons.join("\n") || undefined,
      error: hasFailed ? (ungraded?.reason ?? error ?? "the call failed") : undefined,
      more: {
        reason: hasFailed ? undefined : error,
        description: testCase?.description,
        vars: vars ?? {},
        metadata: testCase?.metadata ?? {},
      },
    };
  });
  const stats = statsSchema.safeParse(stated).data;
  const planned = stats && stats.successes + stats.failures + stats.errors;
  const passed = results.filter(({success}) => success).length;
  const fault =
    stats && planned === rows.length && stats.successes !== passed
      ? `${source} states that ${stats.successes} tests passed, but ${passed} of its results did. Check that it is unedited.`
      : undefined;
  const metrics = [{...metricOf(rows, "pass"), name: "pass rate", fault}];
  return logTable(source, {tool: "promptfoo", planned, metrics}, rows);
}

/** One provider may be listed twice, with two configurations and no label. Only the results' column tells them apart. */
function modelNamer(results: readonly Result[]): (result: Result) => string | undefined {
  const nameOf = ({provider}: Result): string | undefined => asText(provider.label || provider.id);
  const keyOf = (result: Result): string =>
    JSON.stringify([nameOf(result), result.prompt.label ?? result.prompt.display]);
  const columns = new Map<string, Set<number>>();
  for (const result of results) getOrAdd(columns, keyOf(result), () => new Set()).add(result.promptIdx ?? 0);
  return (result) => {
    const earlier = [...(columns.get(keyOf(result)) ?? [])].filter((column) => column < (result.promptIdx ?? 0));
    return earlier.length > 0 ? `${nameOf(result)} (${earlier.length + 1})` : nameOf(result);
  };
}

/** A test is known by its variables: its index is absent from version 2, and changes with repeats and between runs. */
function itemOf({vars, testCase, testIdx}: Result): string {
  const named = Object.entries(vars ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return (
    named.map(([name, value]) => `${name}: ${asText(value)}`).join("; ") ||
    testCase?.description ||
    `test ${testIdx ?? 0}`
  );
}
