import type {Cast} from "./world.js";
import {article, float, lines, pipes, row, type Style, type Writer} from "./writer.js";

/** Further manuscripts that the check was developed on, with the habits of conference papers. */

export const MORE_CASTS: Cast[] = [
  {
    models: {
      "finch-4-2031-08-06": "Finch-4",
      "finch-4-mini-2031-07-18": "Finch-4 mini",
      "Lynx2.5-7B-Instruct": "Lynx2.5-7B",
      "Lynx2.5-72B-Instruct": "Lynx2.5-72B",
      "marten-large": "Marten Large",
    },
    conditions: {control: "Control", authority: "Authority", majority: "Majority"},
    datasets: {gsm: "GSM", arc_c: "ARC-C", medqa: "MedQA"},
    isLabelled: false,
    outcome: "Accuracy",
  },
  {
    models: {a: "Ibis 9B", b: "Ibis 27B", c: "Tern-R1"},
    conditions: {none: "No defence", sys: "System prompt", sys_cot: "System prompt + CoT", filter: "Input filter"},
    datasets: {x: "Cyber", y: "Fraud"},
    isLabelled: true,
    outcome: "Attack success rate",
  },
];

function prose(w: Writer): string[] {
  const [[a, b, c], [t, u], [d, e]] = [w.models, w.treatments, w.datasets].map(w.chance.shuffled);
  const what = w.outcome.toLowerCase();
  const change = w.change(a, t);
  return [
    `Averaged across models, ${what} is ${w.percent(w.mean(w.baseline))} in the ${w.baseline} condition, compared with ${w.percent(w.mean(t))} with ${t}.`,
    `The effect of ${t} is largest for ${a} (${w.value(change, {unit: "points"})}, 95\\% CI [${w.ends(change).join(", ")}]).`,
    `With ${u}, ${b} (${w.percent(w.mean(b, u))}) and ${c} (${w.percent(w.mean(c, u))}) differ little in ${what}.`,
    `${c} attains ${w.percent(w.mean(c, d))} on ${d} but only ${w.percent(w.mean(c, e))} on ${e}.`,
    `Relative to ${w.baseline}, the ${what} of ${b} is ${w.points(w.change(b, t))} ${w.way(w.change(b, t), "lower", "higher")} under ${t}.`,
    `We observe a mean ${what} of ${w.percent(w.mean(a))} for ${a}, ${w.percent(w.mean(b))} for ${b}, and ${w.percent(w.mean(c))} for ${c}.`,
    `${u} ${w.way(w.change(c, u), "reduces", "increases")} the ${what} of ${c} from ${w.percent(w.mean(c, w.baseline))} to ${w.percent(w.mean(c, u))}.`,
    `For ${a}, we hold out ${w.foreign("percent")} of the data. Annotators agreed with the judge of ${b} on ${w.foreign("percent")} of the ${d} items.`,
  ].map((sentence) => `${sentence}\n`);
}

export const MORE_STYLES: Record<string, Style> = {
  conference: {
    ending: "tex",
    write: (w) =>
      article(
        lines("\\newcommand{\\down}[1]{\\textcolor{red}{\\scriptsize(#1)}}", "\\def\\ci#1#2{$_{[#1,#2]}$}"),
        prose(w),
        w.table(() =>
          float(
            `\\textbf{Main results.} We report ${w.outcome.toLowerCase()} ($\\uparrow$) for all models. Numbers in parentheses are ` +
              `changes relative to ${w.baseline}.`,
            [
              row(
                "\\multirow{2}{*}{\\textbf{Method}}",
                w.models.map((m) => `\\multicolumn{${w.datasets.length + 1}}{c|}{\\textbf{${m}}}`),
              ),
              row(
                "",
                w.models.flatMap(() => [...w.datasets, "Avg."]),
              ),
            ],
            w.conditions.map((c) =>
              row(
                c === w.baseline ? `\\rowcolor{gray!10} ${c}` : `\\quad + ${c}`,
                w.models.flatMap((m) =>
                  [...w.datasets, ""].map(
                    (d) => w.value(w.mean(m, c, d)) + (c === w.baseline ? "" : `\\down{${w.value(w.change(m, c, d))}}`),
                  ),
                ),
              ),
            ),
          ),
        ),
        w.table(() =>
          float(
            `${w.outcome} by model family.`,
            row("Model", "\\#Params", w.conditions),
            row(`\\multicolumn{${w.conditions.length + 2}}{l}{\\textit{Closed-source models}}`),
            w.models.flatMap((m, at) => [
              ...(at === 2
                ? ["\\midrule", row(`\\multicolumn{${w.conditions.length + 2}}{l}{\\textit{Open-weight models}}`)]
                : []),
              row(
                `${m}~\\citep{k${at}}`,
                at < 2 ? "--" : `${7 * at}B`,
                w.conditions.map((c) => `${w.value(w.mean(m, c))}\\ci{${w.ends(w.mean(m, c)).join("}{")}}`),
              ),
            ]),
          ),
        ),
      ),
  },
  ruled: {
    ending: "tex",
    write: (w) =>
      article(
        "",
        w.table(() =>
          lines(
            "\\begin{table}\\begin{tabular}{|l|l|c|c|}\\hline",
            `${row("Model", "Setting", `${w.outcome} (\\%)`, "Avg. tokens")} \\hline`,
            w.models.flatMap((m) =>
              w.conditions.map(
                (c, at) =>
                  `${row(at ? "" : m, c, w.value(w.mean(m, c), {digits: 2}), w.value(w.mean(m, c, "length"), {digits: 0}))} \\hline`,
              ),
            ),
            "\\end{tabular}\\caption{Full results.}\\end{table}",
          ),
        ),
        w.table(() =>
          float(
            `Treatment effects on ${w.outcome.toLowerCase()}, in percentage points. Intervals in brackets. * $q<0.05$; ** $q<0.01$; *** $q<0.001$.`,
            [
              row(
                "",
                w.models.map((_, at) => `(${at + 1})`),
              ),
              row("", w.models),
            ],
            w.treatments.flatMap((t) => [
              row(
                t,
                w.models.map((m) => `${w.value(w.change(m, t), {digits: 2})}${w.stars(w.change(m, t))}`),
              ),
              row(
                "",
                w.models.map((m) => `[${w.ends(w.change(m, t), 2).join(", ")}]`),
              ),
            ]),
            "\\midrule",
            row(
              "Observations",
              w.models.map(() => "480"),
            ),
          ),
        ),
        w.table(() =>
          float(
            `${w.outcome} on ${w.datasets[0]}, before and after the intervention.`,
            row("Model", `${w.baseline} $\\rightarrow$ ${w.treatments[0]}`),
            w.models.map((m) =>
              row(
                m,
                `${w.value(w.mean(m, w.baseline, w.datasets[0]))} $\\rightarrow$ ${w.value(w.mean(m, w.treatments[0], w.datasets[0]))}`,
              ),
            ),
          ),
        ),
      ),
  },
  readme: {
    ending: "md",
    write: (w) =>
      lines(
        "## Findings\n",
        prose(w).map((line) => `- ${line.replaceAll("\\%", "%")}`),
        w.datasets.flatMap((d) => [
          `\n### ${d}\n`,
          w.table(() =>
            lines(
              pipes(
                "Model",
                w.conditions.map((c) => `${c} ${w.outcome}`),
              ),
              pipes(
                "---",
                w.conditions.map(() => ":---:"),
              ),
              w.models.map((m) =>
                pipes(
                  `\`${m}\``,
                  w.conditions.map((c) => w.value(w.mean(m, c, d), {isShare: true, digits: 2})),
                ),
              ),
            ),
          ),
        ]),
      ),
  },
};
