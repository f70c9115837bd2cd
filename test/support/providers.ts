import {serving} from "./collect.js";

/** Each provider's API, as the types in its SDK describe it, around the test server's chat completions. */
export const APIS = {
  anthropic: {
    toChat: (body) => body,
    fromChat: ({model, choices: [{finish_reason, message}], usage}) => ({
      type: "message",
      model,
      content: [
        {type: "thinking", thinking: "Hm."},
        ...(message.content ? [{type: "text", text: message.content}] : []),
      ],
      stop_reason: {stop: "end_turn", length: "max_tokens"}[finish_reason] ?? finish_reason,
      usage: {
        input_tokens: usage.prompt_tokens,
        output_tokens: usage.total_tokens - usage.prompt_tokens || usage.completion_tokens,
      },
    }),
  },
  gemini: {
    toChat: ({contents, generationConfig}) => ({
      messages: contents.map(({parts}) => ({content: parts[0].text})),
      max_tokens: generationConfig.maxOutputTokens,
    }),
    fromChat: ({model, choices: [{finish_reason, message, logprobs}], usage}) => ({
      modelVersion: model,
      candidates: [
        {
          content: {parts: [{text: "Hm.", thought: true}, {text: message.content}]},
          finishReason: {stop: "STOP", length: "MAX_TOKENS"}[finish_reason] ?? finish_reason,
          logprobsResult: logprobs && {
            chosenCandidates: logprobs.content.map(({token}) => ({token})),
            topCandidates: logprobs.content.map(({top_logprobs}) => ({
              candidates: top_logprobs.map(({token, logprob}) => ({token, logProbability: logprob || undefined})),
            })),
          },
        },
      ],
      usageMetadata: {
        promptTokenCount: usage.prompt_tokens,
        candidatesTokenCount: usage.completion_tokens,
        totalTokenCount: usage.total_tokens,
      },
    }),
  },
  azure: {toChat: (body) => ({...body, max_tokens: body.max_completion_tokens}), fromChat: (reply) => reply},
};

/** A stand-in for one kind of `server`. */
export const servingAs = (kind, answer, options = {}) => serving(answer, {...options, api: APIS[kind]});
