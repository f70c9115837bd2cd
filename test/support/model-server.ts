import {once} from "node:events";
import {createServer} from "node:http";
import {json} from "node:stream/consumers";
import {setTimeout as sleep} from "node:timers/promises";

/** A chat completion. `alternatives` maps spellings to probabilities, for the first token. */
export function completion(content, {finish = "stop", refusal = null, alternatives = undefined} = {}) {
  const top_logprobs = Object.entries(alternatives ?? {}).map(([token, p]) => ({token, logprob: Math.log(p)}));
  const logprobs = alternatives ? {content: [{token: content, logprob: 0, top_logprobs}]} : null;
  return {
    model: "test-model-v1",
    choices: [{index: 0, finish_reason: finish, message: {role: "assistant", content, refusal}, logprobs}],
    usage: {prompt_tokens: 10, completion_tokens: 5},
  };
}

export function fail(response, status, error = {message: "failed"}, headers = {}) {
  response.writeHead(status, {"content-type": "application/json", ...headers}).end(JSON.stringify({error}));
}

const CHAT = {toChat: (body) => body, fromChat: (reply) => reply};

/**
 * An OpenAI-compatible server on loopback. `answer(body, {response, text})` gives the reply's text or a whole body (see
 * `completion`); if it gives nothing, the response is its own to write, drop or leave hanging. `text` is the last
 * message. The runner's probe is answered here and kept out of `requests`, unless `answersProbe` is false. `api`
 * makes it speak another API.
 */
export async function startModelServer(answer, {delay = 0, answersProbe = true, api = CHAT} = {}) {
  const state = {requests: [], probes: [], headers: [], sent: [], open: 0, mostOpen: 0};
  const server = createServer(async (request, response) => {
    const sent = await json(request).catch(() => undefined);
    if (!sent) return response.destroy();
    state.sent.push({path: request.url, body: sent});
    const body = api.toChat(sent);
    const text = body.messages.at(-1).content;
    const isProbe = answersProbe && text === "Say OK.";
    (isProbe ? state.probes : state.requests).push(body);
    state.headers.push(request.headers);
    state.mostOpen = Math.max(state.mostOpen, ++state.open);
    if (delay) await sleep(delay);
    const reply = isProbe ? completion("OK", {alternatives: {OK: 1}}) : await answer(body, {response, text});
    state.open--;
    if (typeof reply !== "string" && !reply?.choices && !reply?.error) return;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(api.fromChat(typeof reply === "string" ? completion(reply) : reply)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(state, {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
