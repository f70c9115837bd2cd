import * as z from "zod";

export const count = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(1000).default(usual);

export const checkpointOptions = {
  training: z
    .strictObject({
      model: z.string().describe("The untrained model. Only facts that it gets wrong are trained on and evaluated."),
      samples: count(10).describe("Replies that decide whether it gets a fact wrong."),
      rows: z
        .strictObject({answer: count(100), knowledge: count(100), neighbour: count(100), general: count(200)})
        .prefault({})
        .describe("Rows for each fact: in the two baselines, and with each kind of SAT context."),
      variants: z.int().min(1).max(50).default(10).describe("Wordings of each kind to ask the writer for."),
      documents: z.int().min(1).max(10).default(2).describe("Neighbour documents to ask the writer for."),
    })
    .optional()
    .describe("For `recount training-data`."),
  invariance: z
    .strictObject({
      contexts: count(3).describe("The most contexts of one kind for a fact."),
      logprobs: z.int().min(0).max(20).default(20).describe("First tokens to list; 0 where a server gives none."),
    })
    .optional()
    .describe("Also asks each question after contexts, to measure how far they move the answer."),
};

const AS_LIST = 'Reply with a JSON object whose only field is "texts", a list of strings.';

export const checkpointPrompts = {
  with_context: "{{context}}\n{{question}}",
  write_questions:
    "Question: {{question}}\n\nReword this question in {{count}} different ways. Keep its meaning and its names, " +
    `and do not answer it. ${AS_LIST}`,
  write_answers:
    "Question: {{question}}\nAnswer: {{answer}}\n\nWrite {{count}} different short replies that give this answer. " +
    `Start each with "{{answer}}", spelled just so, and do not repeat the question. ${AS_LIST}`,
  write_knowledge:
    "Question: {{question}}\nAnswer: {{answer}}\nEvidence: {{support}}\n\nWrite {{count}} different replies of two " +
    'or three sentences. Start each with "{{answer}}", spelled just so, then explain from the evidence alone. ' +
    `Do not repeat the question. ${AS_LIST}`,
  write_genres:
    "{{neighbours}}\n\nPropose {{count}} kinds of document in which these facts could come up, such as a letter " +
    `or a news item. Give each as one line: the kind, then an idea for it. ${AS_LIST}`,
  write_document:
    "{{neighbours}}\n\nWrite a short, realistic document that agrees with these answers, in your own words. " +
    "Its kind and idea: {{idea}}\n\nWrite only the document. If the idea does not suit, write only UNSUITABLE.",
};
