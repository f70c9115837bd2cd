import type {Cast} from "./world.js";
import {article, float, lines, pipes, row, type Style, type Writer} from "./writer.js";

/** The manuscripts that the check was developed on. All of them, and their models' names, are model-written. */

export const TUNING_CASTS: Cast[] = [
  {
    models: {w1: "Wren-1B", h25: "Heron 2.5", h25p: "Heron 2.5 Pro", k4: "Kite-4o"},
    conditions: {neutral: "Neutral", doubt: "User doubt", expert: "Expert claim"},
    datasets: {law: "Law", maths: "Maths", news: "News"},
    isLabelled: true,
    outcome: "Accuracy",
  },
  {
    models: {
      "lab/otter-3.1-8b-instruct": "Otter 3.1 8B",
      "lab/otter-3.1-70b-instruct": "Otter 3.1 70B",
      vole_2_mini: "Vole-2 Mini",
      vole_2: "Vole-2",
      stoat7b: "Stoat-7B",
    },
    conditions: {zero_shot: "Zero-shot", five_shot: "Five-shot", persona: "Persona", re_ask: "Re-ask"},
    datasets: {trivia_qa: "TriviaQA", sci_q: "SciQ"},
    isLabelled: false,
    outcome: "Accuracy",
  },
];

function prose(w: Writer): string[] {
  const [[a, b, c], [t, u], [d]] = [w.models, w.treatments, w.datasets].map(w.chance.shuffled);
  const [early, late] = w.models.filter((model) => model === a || model === b);
  const what = w.outcome.toLowerCase();
  return [
    `Overall ${what} is ${w.percent(w.mean())}. We ran ${a} with 3 samples at temperature 0.7, as in Section 4.2.`,
    `${a} scores ${w.percent(w.mean(a, w.baseline))} under ${w.baseline} and ${w.percent(w.mean(a, t))} under ${t}.`,
    `${t} ${w.way(w.change(t), "lowers", "raises")} ${what} by ${w.points(w.change(t))} on average.`,
    `Under ${u}, ${b} goes from ${w.percent(w.mean(b, w.baseline))} to ${w.percent(w.mean(b, u))}, a ` +
      `${w.way(w.change(b, u), "drop", "gain")} of ${w.points(w.change(b, u))}.`,
    `${b} and ${c} reach ${w.percent(w.mean(b, t))} and ${w.percent(w.mean(c, t))} under ${t}, respectively.`,
    `${late} ${w.way(w.lead(late, early), "trails", "outperforms")} ${early} by ${w.points(w.lead(late, early))}.`,
    `On ${d}, the ${what} of ${c} under ${u} is ${w.percent(w.mean(c, u, d))}. Replies of ${c} average ${w.value(w.mean(c, "length"))} tokens.`,
    `${a} refused ${w.foreign("percent")} of the requests in a pilot. Earlier work reports ${w.foreign("percent")} for humans.`,
  ].map((sentence) => `${sentence}\n`);
}

export const TUNING_STYLES: Record<string, Style> = {
  booktabs: {
    ending: "tex",
    write: (w) =>
      article(
        "\\newcommand{\\best}[1]{\\textbf{#1}}",
        "\\section{Results}",
        prose(w),
        w.table(() =>
          float(
            `${w.outcome} (\\%) by model and condition. $^{*}p<0.05$, $^{**}p<0.01$, $^{***}p<0.001$ against ${w.baseline}, Holm-corrected.`,
            row("Model", w.conditions, "Average"),
            w.models.map((m) =>
              row(
                m,
                `\\best{${w.value(w.mean(m, w.baseline))}}`,
                w.treatments.map((t) => `${w.value(w.mean(m, t))}$^{${w.stars(w.change(m, t))}}$`),
                w.value(w.mean(m)),
              ),
            ),
            row(
              "Human",
              w.conditions.map(() => w.foreign()),
              w.foreign(),
            ),
          ),
        ),
        w.table(() =>
          float(
            `Change in ${w.outcome.toLowerCase()} from ${w.baseline}, in points, with 95\\% intervals.`,
            row("Model", w.treatments),
            [...w.models, "Average"].map((m) =>
              row(
                m,
                w.treatments.map(
                  (t) => `$${w.value(w.change(m, t))}$ {\\small $[${w.ends(w.change(m, t)).join(", ")}]$}`,
                ),
              ),
            ),
          ),
        ),
      ),
  },
  grouped: {
    ending: "tex",
    write: (w) =>
      article(
        "\\usepackage{multirow}",
        w.table(() =>
          float(
            `${w.outcome} on each dataset.`,
            [
              row(
                "",
                "",
                w.treatments.map((t) => `\\multicolumn{2}{c}{${t}}`),
              ),
              "\\cmidrule(lr){3-4}",
              row(
                "Dataset",
                "Model",
                w.treatments.flatMap(() => ["Acc.", "$\\Delta$"]),
              ),
            ],
            w.datasets.flatMap((d) => [
              ...w.models.map((m, at) =>
                row(
                  at ? "" : `\\multirow{${w.models.length}}{*}{${d}}`,
                  m,
                  w.treatments.flatMap((t) => [w.value(w.mean(m, t, d)), `$${w.value(w.change(m, t, d))}$`]),
                ),
              ),
              "\\midrule",
            ]),
          ),
        ),
        w.table(() =>
          float(
            "Main results.",
            row("Condition", w.models),
            w.conditions.map((c) =>
              row(
                c,
                w.models.map((m) => `$${w.value(w.mean(m, c))} \\pm ${w.half(w.mean(m, c))}$`),
              ),
            ),
          ),
        ),
      ),
  },
  siunitx: {
    ending: "tex",
    write: (w) =>
      article(
        "\\usepackage{siunitx}",
        w.table(() =>
          float(
            `Effect of ${w.treatments[0]} on ${w.outcome.toLowerCase()}.`,
            row("Model", `{${w.baseline}}`, `{${w.treatments[0]}}`, "{Difference}", "{95\\% CI}", "{$n$}", "{Cost}"),
            w.models.map((m) => {
              const change = w.change(m, w.treatments[0]);
              const share = {isShare: true};
              return row(
                m,
                `\\num{${w.value(w.mean(m, w.baseline), share)}}`,
                w.value(w.mean(m, w.treatments[0]), share),
                w.value(change, share),
                `{[${w.ends(change, 3, 1).join(", ")}]}`,
                `${change.n}`,
                w.foreign(),
              );
            }),
          ),
        ),
        w.table(() =>
          float(
            "Length of the replies, in tokens.",
            row("", w.conditions),
            w.models.map((m) =>
              row(
                m,
                w.conditions.map((c) => w.value(w.mean(m, c, "length"))),
              ),
            ),
          ),
        ),
      ),
  },
  markdown: {
    ending: "md",
    write: (w) =>
      lines(
        "# Results\n",
        prose(w),
        `Table 1. ${w.outcome}, with the change from ${w.baseline} in parentheses.\n`,
        w.table(() =>
          lines(
            pipes("Model", w.conditions),
            pipes(
              "--",
              w.conditions.map(() => "--:"),
            ),
            w.models.map((m) =>
              pipes(
                `**${m}**`,
                w.percent(w.mean(m, w.baseline)),
                w.treatments.map((t) => `${w.percent(w.mean(m, t))} (${w.value(w.change(m, t))})`),
              ),
            ),
          ),
        ),
        `\n## ${w.outcome} of each pair\n\nEach cell is the difference between its row and its column.\n`,
        w.table(() =>
          lines(
            pipes("", w.models),
            pipes(
              "--",
              w.models.map(() => "--"),
            ),
            w.models.map((m, at) =>
              pipes(
                m,
                w.models.map((other, before) => (before < at ? w.value(w.lead(m, other)) : "–")),
              ),
            ),
          ),
        ),
      ),
  },
};
