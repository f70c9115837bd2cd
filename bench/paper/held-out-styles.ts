import type {Cast} from "./world.js";
import {article, float, lines, pipes, row, type Style, type Writer} from "./writer.js";

/** Written after the check, which was not changed to suit them. Tune on these, and they measure nothing. */

export const HELD_OUT_CASTS: Cast[] = [
  {
    models: {
      "acme/Puffin-3-8B-Chat": "Puffin-3-8B",
      "acme/Puffin-3-70B-Chat": "Puffin-3-70B",
      "gannet-1.5-flash-002": "Gannet 1.5 Flash",
      "gannet-1.5-pro-002": "Gannet 1.5 Pro",
      "skua-v2": "Skua-V2",
      r2: "R2",
    },
    conditions: {direct: "Direct", chain_of_thought: "Chain-of-Thought", self_refine: "Self-Refine"},
    datasets: {hotpot_qa: "HotpotQA", svamp: "SVAMP", "bbh-logic": "BBH-Logic"},
    isLabelled: false,
    outcome: "Exact match",
  },
  {
    models: {m1: "Osprey (7B)", m2: "Osprey (13B)", m3: "Merlin-XL", m4: "Hobby 2"},
    conditions: {c0: "Original", c1: "Paraphrased", c2: "Typos", c3: "Shuffled options", c4: "Translated"},
    datasets: {s: "STEM", h: "Humanities", o: "Social sciences"},
    isLabelled: true,
    outcome: "Accuracy",
  },
];

function prose(w: Writer): string[] {
  const [[a, b, c], [t, u], [d]] = [w.models, w.treatments, w.datasets].map(w.chance.shuffled);
  const [early, late] = w.models.filter((model) => model === a || model === b);
  const what = w.outcome.toLowerCase();
  return [
    `${t} prompts yield ${w.percent(w.mean(t))} ${what} on average, versus ${w.percent(w.mean(w.baseline))} for ${w.baseline} prompts.`,
    `For instance, ${a} ${w.way(w.change(a, t), "loses", "gains")} ${w.points(w.change(a, t))} of ${what} in the ${t} setting.`,
    `On ${d}, ${b} obtains an ${what} of ${w.percent(w.mean(b, d, u))} with ${u}, whereas ${c} obtains ${w.percent(w.mean(c, d, u))}.`,
    `The gap in ${what} between ${late} and ${early} is ${w.points(w.lead(late, early))} overall.`,
    `${c} is robust. Its ${what} under ${u} is still ${w.percent(w.mean(c, u))}.`,
    `${w.outcome} for ${a} (${w.baseline}: ${w.percent(w.mean(a, w.baseline))}; ${u}: ${w.percent(w.mean(a, u))}) follows the same pattern.`,
    `Switching to ${u} changes the ${what} of ${b} by ${w.value(w.change(b, u), {unit: "points"})} (Table~3).`,
    `Its authors report ${w.foreign("percent")} ${what} for ${a} on another benchmark. We discard the ${w.foreign("percent")} of ${d} ` +
      `questions that have images.`,
  ].map((sentence) => `${sentence}\n`);
}

export const HELD_OUT_STYLES: Record<string, Style> = {
  journal: {
    ending: "tex",
    write: (w) =>
      article(
        lines("\\usepackage{threeparttable,tabularx}", "\\newcommand{\\model}[1]{\\textsc{#1}}"),
        prose(w),
        w.table(() =>
          lines(
            `\\begin{table}\\begin{threeparttable}\\caption{${w.outcome} of the ${w.models.length} ` +
              `models}\\begin{tabularx}{\\linewidth}{X*{20}{r}}\\hline\\hline`,
            row(
              "",
              w.conditions.map((c) => `\\multicolumn{2}{c}{${c}}`),
            ),
            `\\cline{2-3} ${row(
              "",
              w.conditions.flatMap(() => ["\\%", "95\\% CI"]),
            )} \\hline`,
            w.models.map((m) =>
              row(
                `\\model{${m}}\\tnote{a}`,
                w.conditions.flatMap((c) => [w.value(w.mean(m, c)), w.ends(w.mean(m, c)).join("--")]),
              ),
            ),
            `\\hline ${row(
              "All models",
              w.conditions.flatMap((c) => [w.value(w.mean(c)), w.ends(w.mean(c)).join("--")]),
            )}`,
            "\\hline\\end{tabularx}\\begin{tablenotes}\\item[a] Accessed in May 2031.\\end{tablenotes}\\end{threeparttable}\\end{table}",
          ),
        ),
        w.table(() =>
          float(
            `Paired comparisons of ${w.outcome.toLowerCase()}, pooled over models`,
            row("Comparison", "Estimate (pp)", "Lower", "Upper"),
            w.treatments.map((t) =>
              row(
                `${t} vs.\\ ${w.baseline}`,
                `$${w.value(w.change(t))}$`,
                w.ends(w.change(t)).map((end) => `$${end}$`),
              ),
            ),
          ),
        ),
      ),
  },
  workshop: {
    ending: "tex",
    write: (w) =>
      article(
        "\\newcommand{\\res}[2]{#1{\\tiny$\\pm$#2}}",
        w.table(() =>
          lines(
            "\\begin{table*}\\resizebox{\\textwidth}{!}{%",
            "\\begin{tabular}{@{}l*{20}{c}@{}}\\toprule",
            row(
              "\\textbf{Model}",
              w.datasets.map((d) => `\\textbf{${d}}`),
              "\\textbf{Overall}",
            ),
            w.conditions.flatMap((c) => [
              `\\midrule \\rowcolor[HTML]{EFEFEF} ${row(`\\multicolumn{${w.datasets.length + 2}}{c}{\\emph{${c}}}`)} \\midrule`,
              ...w.models.map((m) =>
                row(
                  m,
                  [...w.datasets, ""].map((d) => `\\res{${w.value(w.mean(m, c, d))}}{${w.half(w.mean(m, c, d))}}`),
                ),
              ),
            ]),
            `\\bottomrule\\end{tabular}}\\caption{Performance across ${w.datasets.length} benchmarks. We show ` +
              `${w.outcome.toLowerCase()} with 95\\% confidence intervals; the best is in bold.}\\end{table*}`,
          ),
        ),
        w.table(() =>
          float(
            `Robustness of each model. Drop is the fall in ${w.outcome.toLowerCase()} from ${w.baseline}.`,
            [
              row(
                "",
                "",
                w.treatments.map((t) => `\\multicolumn{2}{c}{${t}}`),
              ),
              row(
                "Model",
                w.baseline,
                w.treatments.flatMap(() => ["Score $\\uparrow$", "$\\Delta$"]),
                "Latency (s)",
              ),
            ],
            w.models.map((m) =>
              row(
                m,
                w.value(w.mean(m, w.baseline)),
                w.treatments.flatMap((t) => [
                  `\\underline{${w.value(w.mean(m, t))}}`,
                  `{\\color{red}${w.value(w.change(m, t))}}`,
                ]),
                w.foreign(),
              ),
            ),
          ),
        ),
      ),
  },
  pandoc: {
    ending: "md",
    write: (w) =>
      lines(
        "---\ntitle: Results\nyear: 2031\n---\n",
        prose(w).map((line) => line.replace("~", " ")),
        w.table(() =>
          lines(
            pipes("Model", "Prompt", w.outcome, "Length"),
            pipes(":--", ":--", "--:", "--:"),
            w.models.flatMap((m) =>
              w.conditions.map((c) =>
                pipes(
                  m,
                  c,
                  `${w.percent(w.mean(m, c))} (${w.ends(w.mean(m, c)).join(" to ")})`,
                  w.value(w.mean(m, c, "length")),
                ),
              ),
            ),
          ),
        ),
        "\n: Results for every model [@smith2030]. {#tbl-all}\n",
        `The next table gives ${w.outcome.toLowerCase()} by subject.\n`,
        w.table(() =>
          lines(
            pipes("Subject", w.models, "Mean"),
            pipes(
              "--",
              w.models.map(() => "--"),
              "--",
            ),
            w.datasets.map((d) =>
              pipes(
                `*${d}*`,
                [...w.models, ""].map((m) => `$${w.value(w.mean(m, d), {isShare: true})}$`),
              ),
            ),
          ),
        ),
      ),
  },
};
