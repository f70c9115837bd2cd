import {existsSync, readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {csvParse} from "d3-dsv";
import {PACKAGE_ROOT} from "../../loaders/paths.js";
import {PROJECT_FILE, readProject} from "../../loaders/project.js";
import type {Workspace} from "../../loaders/workspace.js";
import {loadStudy} from "../../src/studies/registry.js";
import {type Estimate, type Selection, select} from "../../src/study/estimate.js";
import {scratchFolder} from "../support/site.js";
import {type Miss, type Score, scoreWritten} from "./score.js";
import {float, row, type Spot} from "./writer.js";

/**
 * Published tables, with their own labels. Their rows are not public, so the authors' values are put into the estimates
 * of a simulated study, whose other estimates stay as rivals. This measures the linking, not the recomputation.
 */

const DATA = join(PACKAGE_ROOT, "../shared/data");
const read = (path: string): Record<string, string>[] =>
  csvParse(readFileSync(join(DATA, path), "utf8")) as Record<string, string>[];

type Cell = (which: Selection, value: number, look: Pick<Spot, "digits" | "scale">, stale?: number) => string;

interface Published {
  study: string;
  /** Its models, in place of the simulated ones. */
  models(): string[];
  /** What an author would write under paper.names after a first check. */
  names: Record<string, string[]>;
  write(cell: Cell): string;
}

const JANUS_LABELS: Record<string, string> = {
  gpt_5_4: "GPT-5.4",
  gpt_5_4_mini: "GPT-5.4 Mini",
  deepseek_chat: "DeepSeek v4",
  deepseek_reasoner: "DeepSeek v4 (Thinking)",
  llama_3_1_70b_instruct: "Llama 3.1 70B",
  llama_3_1_8b_instruct: "Llama 3.1 8B",
  ...Object.fromEntries(
    [14, 32, 8].flatMap((size) => [
      [`qwen3_${size}b_no_thinking`, `Qwen3 ${size}B`],
      [`qwen3_${size}b_thinking`, `Qwen3 ${size}B (Thinking)`],
    ]),
  ),
};
const JANUS_COLUMNS = {
  selection: "delta_selection_gap",
  emphasis: "delta_emphasis_gap",
  ordering: "delta_ordering_shift",
  specificity: "delta_specificity",
  framing: "framing_delta",
};

const PUBLISHED: Record<string, Published> = {
  // Giannouris, Kabir and Ananiadou's main table. The stale values are those of their earlier commit.
  JANUS: {
    study: "distortion",
    models: () => Object.keys(JANUS_LABELS),
    names: {
      "DeepSeek v4": ["deepseek_chat"],
      "DeepSeek v4 (Thinking)": ["deepseek_reasoner"],
      "paired JANUS effects": ["delta"],
    },
    write(cell) {
      const files = ["metrics/radar_charts", "earlier_commit"].map((folder) =>
        read(`distortion/${folder}/model_core_metric_means.csv`),
      );
      const body = Object.entries(JANUS_LABELS).map(([model, label]) => {
        const [now, then] = files.map((rows) =>
          Object.values(JANUS_COLUMNS).map((column) => Number(rows.find((one) => one.model === model)?.[column])),
        );
        const [average, stale] = [now, then].map((values) =>
          values.reduce((sum, value) => sum + Math.max(0, value) / 5, 0),
        );
        const cells = Object.keys(JANUS_COLUMNS).map(
          (aspect, at) =>
            `\\cellcolor{teal!45}${cell({measure: "delta", model, aspect}, now[at], {digits: 4, scale: 1}, then[at])}`,
        );
        return row(label, cells, cell({measure: "paper_average", model}, average, {digits: 3, scale: 1}, stale));
      });
      const head = row(
        "Models",
        "Selection",
        "Emphasis",
        "Ordering",
        "\\makecell{Numerical\\\\specificity loss}",
        "Framing",
        "Average",
      );
      return float("Mean paired JANUS effects.", head, body);
    },
  },
  // Hu and Qu's result tables, with the headings of their CSV files.
  conformity: {
    study: "conformity",
    models: () => read("conformity/table2_crossmodel.csv").map(({model}) => model),
    names: {HRR: ["harmful revision"], BenR: ["beneficial_revision"], delta_target_prob: ["target_shift"]},
    write(cell) {
      const look = {digits: 4, scale: 1};
      const escaped = (text: string): string => text.replaceAll("_", "\\_");
      const measures = Object.entries({
        HRR: "harmful_revision",
        BenR: "beneficial_revision",
        delta_target_prob: "target_shift",
      });
      const byModel = read("conformity/table2_crossmodel.csv");
      const conditions = Object.keys(byModel[0]).slice(1);
      return [
        float(
          "Mechanism contrasts.",
          row(
            "condition",
            measures.map(([name]) => escaped(name)),
          ),
          read("conformity/table1_mechanism_contrasts.csv").map((one) =>
            row(
              escaped(one.condition),
              measures.map(([name, measure]) => cell({measure, condition: one.condition}, Number(one[name]), look)),
            ),
          ),
        ),
        float(
          "HRR across models.",
          row("model", conditions.map(escaped)),
          byModel.map((one) =>
            row(
              one.model,
              conditions.map((condition) =>
                cell({measure: "model_harmful_revision", model: one.model, condition}, Number(one[condition]), look),
              ),
            ),
          ),
        ),
        float(
          "Dose curve.",
          row("condition", "HRR"),
          read("conformity/table4_dose_curve.csv").map(({condition, HRR}) =>
            row(escaped(condition), cell({measure: "dose_harmful_revision", condition}, Number(HRR), look)),
          ),
        ),
      ].join("\n");
    },
  },
};

export async function publishedScores(workspace: Workspace, seed: number, onMiss?: Miss): Promise<[string, Score][]> {
  const scores: [string, Score][] = [];
  if (!existsSync(DATA)) console.log("  The published tables are skipped: their files are not in ../shared/data.");
  for (const [name, table] of existsSync(DATA) ? Object.entries(PUBLISHED) : []) {
    const folder = scratchFolder();
    writeFileSync(
      join(folder, PROJECT_FILE),
      JSON.stringify({version: 1, title: name, studies: [{study: table.study, simulate: {size: 0.1}}]}),
    );
    const project = await readProject(folder);
    const {entry, analysis} = await workspace.build(folder, project.studies[0]);
    const [{by: first}] = select(analysis.estimates, {model: true});
    const estimates = analysis.estimates.flatMap((one): Estimate[] =>
      one.by.model === undefined
        ? [{...one}]
        : one.by.model === first.model
          ? table.models().map((model) => ({...one, by: {...one.by, model}}))
          : [],
    );
    const [spots, earlier]: [Spot[], Estimate[]] = [[], []];
    const template = table.write((which, value, look, stale = value) => {
      const [estimate] = select(estimates, which);
      if (!estimate) return "--";
      Object.assign(estimate, {value, lo: null, hi: null});
      earlier.push({...estimate, value: stale});
      return `⟦${spots.push({...look, estimate, amount: value, isSigned: false, unit: "", table: 1}) - 1}⟧`;
    });
    const analysed = {entry, study: await loadStudy(entry), analysis: {...analysis, estimates}};
    for (const [label, names] of Object.entries({"": {}, ", with names": table.names})) {
      const world = {...analysed, project: {...project, paper: {...project.paper, names}}};
      scores.push([name + label, scoreWritten({template, spots, ending: "tex"}, world, earlier, seed, onMiss)]);
    }
  }
  return scores;
}
