import * as z from "zod";

const SERVERS = [
  "openai",
  "anthropic",
  "gemini",
  "azure",
  "openrouter",
  "vllm",
  "llama.cpp",
  "ollama",
  "other",
] as const;
export type Server = (typeof SERVERS)[number];

const USUAL: Partial<Record<Server, {url: string; key?: string}>> = {
  openai: {url: "https://api.openai.com/v1", key: "OPENAI_API_KEY"},
  anthropic: {url: "https://api.anthropic.com/v1", key: "ANTHROPIC_API_KEY"},
  gemini: {url: "https://generativelanguage.googleapis.com/v1beta", key: "GEMINI_API_KEY"},
  openrouter: {url: "https://openrouter.ai/api/v1", key: "OPENROUTER_API_KEY"},
  vllm: {url: "http://127.0.0.1:8000/v1"},
  "llama.cpp": {url: "http://127.0.0.1:8080/v1"},
  ollama: {url: "http://127.0.0.1:11434/v1"},
};

export const endpointUrl = z
  .url({protocol: /^https?$/, error: "expected an address such as http://127.0.0.1:8080/v1", abort: true})
  .refine((url) => {
    const {username, password, search} = new URL(url);
    return !username && !password && !search;
  }, "an address must hold no password or query. Name the key's environment variable under `key`");

const bodyFields = z
  .record(z.string(), z.json())
  .refine(
    (body) => ["messages", "model", "stream", "n"].every((name) => !(name in body)),
    "messages, model, stream and n are set by Recount",
  )
  .default({});

export const modelSchema = z
  .strictObject({
    server: z
      .enum(SERVERS)
      .describe("Which API the endpoint speaks. `other` is any further server of OpenAI's chat API."),
    id: z.string().min(1).optional().describe("The model's name at the endpoint. Defaults to its name here."),
    revision: z
      .union([z.string(), z.number()])
      .default("")
      .describe("Change this when the weights behind the id change: stored responses belong to one revision."),
    formerly: z.string().min(1).optional().describe("An earlier name of this model, whose stored responses it keeps."),
    also_reported_as: z
      .array(z.string())
      .default([])
      .describe("Further names that the server gives this same model in its replies."),
    url: endpointUrl.optional().describe("The API's base address. Defaults to the server's usual one."),
    key: z
      .string()
      .regex(/^[A-Z_][A-Z0-9_]*$/, "expected the name of an environment variable, such as OPENAI_API_KEY, not the key")
      .optional()
      .describe("The environment variable that holds the API key."),
    family: z.string().min(1).optional().describe("The model's maker, for studies that compare families."),
    price: z
      .strictObject({input: z.number().min(0), output: z.number().min(0)})
      .optional()
      .describe("The price of a million tokens."),
    concurrency: z.int().min(1).max(1024).default(4),
    requests_per_minute: z.number().positive().optional(),
    tokens_per_minute: z.number().positive().optional(),
    timeout: z.number().positive().max(86_400).default(600).describe("Seconds to wait for one reply."),
    retries: z.int().min(0).max(100).default(6),
    context: z
      .int()
      .positive()
      .optional()
      .describe("Longer requests are not sent. For Ollama it also sets the context length, by default 4096."),
    thinking_tokens: z.int().min(0).default(0).describe("Added to every output limit, for a model that thinks first."),
    top_logprobs: z
      .int()
      .min(1)
      .max(20)
      .optional()
      .describe("The most alternatives to a token that it returns, if under 20."),
    omit: z
      .array(z.enum(["temperature", "top_p", "seed", "stop", "response_format"]))
      .default([])
      .describe("Parameters that this model refuses."),
    body: bodyFields.describe("Fields to add to every request, or to replace in it."),
  })
  .refine(({server, url}) => url || USUAL[server], {path: ["url"], error: "this server needs a url"});

export type ModelSettings = z.output<typeof modelSchema>;

export const collectSchema = z.looseObject({
  models: z.array(z.string()).min(1).describe("The models to test, by their names under `models`."),
  run: z.coerce
    .string()
    .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, "use lower-case letters, digits, - and _")
    .default("main")
    .describe("A new name collects afresh, and keeps what earlier runs stored."),
  prompts: z.record(z.string(), z.string()).default({}).describe("Replacements for the study's prompt templates."),
  body: bodyFields.describe("Fields to add to every request of this study."),
});

export type CollectSettings = z.output<typeof collectSchema>;

export const budgetSchema = z.strictObject({
  cost: z.number().min(0).optional().describe("The most that one command may spend, at the models' prices."),
  calls: z.int().min(0).optional().describe("The most responses that one command may ask for."),
});

export type Budget = z.output<typeof budgetSchema>;

export interface Model extends ModelSettings {
  name: string;
  url: string;
}

export function resolveModel(name: string, settings: ModelSettings, movedTo?: string): Model {
  const usual = USUAL[settings.server];
  const url = movedTo ?? settings.url ?? (usual?.url as string);
  // A provider's usual key goes to that provider alone.
  const isUsualHost = usual && new URL(url).origin === new URL(usual.url).origin;
  const isAzure =
    settings.server === "azure" &&
    /^https:.*\.(openai|cognitiveservices|services\.ai)\.azure\.com$/.test(new URL(url).origin);
  return {
    ...settings,
    name,
    url,
    key: settings.key ?? (isUsualHost ? usual.key : isAzure ? "AZURE_OPENAI_API_KEY" : undefined),
    context: settings.context ?? (settings.server === "ollama" ? 4096 : undefined),
  };
}

export const isLoopback = (url: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

/** This machine's address, or a provider's usual one. */
export const namesNobody = (url: string): boolean =>
  isLoopback(url) ||
  ["http://0.0.0.0", ...Object.values(USUAL).map((usual) => usual.url)].some(
    (one) => new URL(one).hostname === new URL(url).hostname,
  );
