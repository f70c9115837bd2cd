import {setMaxListeners} from "node:events";
import {setTimeout as sleep} from "node:timers/promises";
import OpenAI, {APIError} from "openai";
import PQueue from "p-queue";
import pRetry from "p-retry";
import {type Dispatcher, fetch} from "undici";
import {InputError, messageOf} from "../../src/tables/input-error.js";
import {type Call, estimateTokens} from "./call.js";
import {type ApiFault, type Completion, faultIn, isFilterVerdict, lacksLogprobs} from "./completion.js";
import {NO_LOGPROBS} from "./dialects/dialect.js";
import {dialectOf} from "./dialects/index.js";
import {dispatcherFor} from "./proxy.js";
import type {Model} from "./settings.js";

const LONGEST_WAIT_MS = 15 * 60_000;
const MOST_FAILURES_IN_A_ROW = 20;
const TOO_LONG = /context[ _](length|size|window|of)|too long|too large|exceeds the maximum number of tokens/i;

/** `passing`: try again. `request`: this call cannot succeed. `endpoint`: no call can. */
export class CallError extends Error {
  constructor(
    message: string,
    readonly scope: "passing" | "request" | "endpoint",
  ) {
    super(message);
  }
}

class Client extends OpenAI {
  /** The library keeps only a body's `error` field. Gemini's errors come in an array, and other servers' bare. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    const [first] = [body].flat() as {error?: object}[];
    return new APIError(status, first?.error ?? first, text, headers);
  }
}

/** One model's server: its queue, its rate limits and its retries. */
export class Endpoint {
  readonly queue: PQueue;
  private readonly client: OpenAI;
  private readonly agent: Dispatcher;
  private readonly halt = new AbortController();
  private readonly key: string;
  private nextSlot = 0;
  private pausedUntil = 0;
  private failuresInARow = 0;

  constructor(readonly model: Model) {
    this.key = (model.key && process.env[model.key]?.trim()) || "";
    if (model.key && !this.key) {
      throw new InputError(`${model.name} needs an API key. Set the environment variable ${model.key}.`);
    }
    this.agent = dispatcherFor(model.url);
    this.queue = new PQueue({concurrency: model.concurrency});
    setMaxListeners(0, this.halt.signal);
    // The library would add headers from OPENAI_* variables and follow redirects. The user agreed to one key and host.
    const headers = {"content-type": "application/json", ...dialectOf(model).headers(this.key)};
    const only = {headers, redirect: "manual", dispatcher: this.agent} as const;
    this.client = new Client({
      baseURL: model.url,
      apiKey: "unused",
      maxRetries: 0,
      logLevel: "off",
      fetch: (url, init) => fetch(String(url), {...(init as object), ...only}) as unknown as Promise<Response>,
    });
  }

  /** Why no more calls are sent, if so. */
  get stopped(): string | undefined {
    return this.halt.signal.reason;
  }

  /** Calls on their way are paid for, so they are left to finish. */
  stop(reason: string): void {
    this.halt.abort(reason);
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  /** Gives a reply that is fit to store, or undefined once stopped. Throws a CallError when the call has failed. */
  async send(call: Call, isProbe = false): Promise<{reply: Completion; milliseconds: number} | undefined> {
    const attempt = async (): ReturnType<Endpoint["send"]> => {
      await this.turn(call);
      if (this.stopped) return undefined;
      const start = performance.now();
      return {reply: await this.post(call), milliseconds: Math.round(performance.now() - start)};
    };
    try {
      this.requireRoom(call);
      const result = await pRetry(attempt, {
        retries: this.model.retries,
        minTimeout: 250,
        maxTimeout: 30_000,
        randomize: true,
        shouldRetry: ({error}) =>
          (error as CallError).scope === "passing" && !this.stopped && !(isProbe && /ECONNREFUSED/.test(error.message)),
      });
      this.failuresInARow = 0;
      return result;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      // Over-long items come first in every later run too, and must not keep the others from being sent.
      if (!TOO_LONG.test(error.message)) this.failuresInARow++;
      const isHopeless = isProbe || error.scope === "endpoint" || this.failuresInARow >= MOST_FAILURES_IN_A_ROW;
      if (isHopeless) this.stop(error.message);
      throw error;
    }
  }

  /** Some servers, older Ollama among them, drop the first messages of a conversation that is too long. */
  private requireRoom(call: Call): void {
    const {input, output} = estimateTokens(call, 3);
    if (input + output <= (this.model.context ?? Infinity)) return;
    const remedy = "Raise `context` for this model in recount.yaml, as far as its server allows.";
    throw new CallError(`a request may not fit the context of ${this.model.context} tokens. ${remedy}`, "request");
  }

  /** Spaces attempts evenly, since providers also enforce a minute's limit over shorter spans. */
  private async turn(call: Call): Promise<void> {
    const {requests_per_minute = Infinity, tokens_per_minute = Infinity} = this.model;
    const {input, output} = estimateTokens(call);
    do {
      const slot = Math.max(Date.now(), this.nextSlot, this.pausedUntil);
      this.nextSlot = slot + 60_000 * Math.max(1 / requests_per_minute, (input + output) / tokens_per_minute);
      if (slot > Date.now()) await sleep(slot - Date.now(), null, {signal: this.halt.signal}).catch(() => {});
    } while (Date.now() < this.pausedUntil && !this.stopped);
  }

  private async post({body, request}: Call): Promise<Completion> {
    // The library's own timeout ends when the headers arrive.
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), this.model.timeout * 1000);
    const dialect = dialectOf(this.model);
    const sent = dialect.request(body, this.model);
    let reply: unknown;
    let response: {status?: number; headers?: Headers};
    try {
      const options = {body: sent, signal: timeout.signal, timeout: Math.ceil(this.model.timeout * 2000)};
      const received = await this.client.post(dialect.url(this.model), options).asResponse();
      response = received;
      reply = dialect.reply(JSON.parse(this.redact(await received.text())));
    } catch (error) {
      if (!(error instanceof APIError) || !error.status) {
        const cause = timeout.signal.aborted ? `no reply within ${this.model.timeout} s` : rootCause(error);
        throw new CallError(this.redact(`${cause}. Is the server at ${this.model.url} running?`), "passing");
      }
      response = error;
      reply = JSON.parse(this.redact(JSON.stringify({error: error.error ?? error.message})));
    } finally {
      clearTimeout(timer);
    }
    const fault = faultIn(reply);
    if (fault && isFilterVerdict(fault)) return {...(reply as Completion), error: fault};
    if (fault) throw this.classify(fault, response.status ?? 200, response.headers);
    if (request.logprobs && lacksLogprobs(reply as Completion)) {
      throw new CallError(`the study needs log-probabilities, and none came back. ${NO_LOGPROBS}.`, "endpoint");
    }
    return reply as Completion;
  }

  private classify(fault: ApiFault, httpStatus: number, headers?: Headers): CallError {
    const status = httpStatus === 200 && Number(fault.code) >= 400 ? Number(fault.code) : httpStatus;
    const said = `HTTP ${status}: ${String(fault.message ?? JSON.stringify(fault)).slice(0, 400)}`;
    const wait = retryAfter(fault, headers);
    const isBroke = /insufficient_quota|credit|billing|(spend|usage)_limit/.test(`${fault.type} ${fault.code}`);
    // Anthropic says so in a 400's message alone, and Gemini names the daily quota among its details.
    const isSpent = /credit balance|API usage limits|"quotaId":"[^"]*PerDay/.test(JSON.stringify(fault));
    if (isBroke || isSpent || (status === 402 && wait === undefined)) {
      return new CallError(`the account is out of quota or credit (${said})`, "endpoint");
    }
    if (status === 401 || status === 403 || /API key (not valid|expired)/.test(said)) {
      const remedy = this.model.key ? `Check ${this.model.key}.` : "Name the key's variable under `key`.";
      return new CallError(`the server refused access (${said}). ${remedy}`, "endpoint");
    }
    if (status === 404 && /^No endpoints found (that|matching)/.test(String(fault.message))) {
      const remedy =
        "None of this model's hosts takes all that the request asks for. List a parameter that the study can do " +
        "without under `omit`, loosen `provider` under `body`, or choose another model.";
      return new CallError(`${said}. ${remedy}`, "endpoint");
    }
    if (status === 404 || (status >= 300 && status < 400)) {
      return new CallError(`${said}. Check the model's \`url\` (most end in /v1) and \`id\`.`, "endpoint");
    }
    const isPassing = [200, 402, 408, 409, 429].includes(status) || status >= 500;
    if (!isPassing || headers?.get("x-should-retry") === "false") {
      const remedy = /top_logprobs/.test(said)
        ? "if the model returns fewer alternatives than 20, give it that number as `top_logprobs`"
        : "if the model refuses a parameter, list it under `omit`";
      return new CallError(TOO_LONG.test(said) ? said : `${said} (${remedy})`, "request");
    }
    if (wait === undefined) return new CallError(said, "passing");
    if (wait > LONGEST_WAIT_MS) {
      return new CallError(`the server asks for a wait of ${Math.ceil(wait / 60_000)} minutes (${said})`, "endpoint");
    }
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + wait);
    return new CallError(said, "passing");
  }

  /** A short key is a placeholder such as `EMPTY`, which a reply may hold by chance. */
  private redact(text: string): string {
    return this.key.length < 8 ? text : text.replaceAll(this.key, "[key]");
  }
}

function retryAfter(fault: ApiFault, headers?: Headers): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const forms = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
    // Gemini puts it in the body.
    Number(/"retryDelay":"([\d.]+)s"/.exec(JSON.stringify(fault))?.[1]) * 1000,
  ];
  return forms.find(Number.isFinite);
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  if (error instanceof SyntaxError) return "the reply is not JSON";
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}
