import type {Model, Server} from "../settings.js";
import {anthropic} from "./anthropic.js";
import {chat, type Dialect} from "./dialect.js";
import {gemini} from "./gemini.js";
import {ollama} from "./ollama.js";

/** Azure's v1 API, which needs no dated version. A model's `id` is the name of its deployment. */
const azure: Dialect = {
  ...chat,
  url: ({url}) => url.replace(/(?<!\/)(\/openai(\/.*)?)?\/?$/, "/openai/v1/chat/completions"),
  headers: (key): Record<string, string> => (key ? {"api-key": key} : {}),
};

const DIALECTS: Partial<Record<Server, Dialect>> = {anthropic, azure, gemini, ollama};

export const dialectOf = ({server}: Model): Dialect => DIALECTS[server] ?? chat;
