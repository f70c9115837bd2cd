import {defineProtocol} from "../../../study/protocol.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {OPEN_ENDED, tables} from "../tables.js";
import {type Context, Dialogue} from "./dialogue.js";
import {explainRevisions, runOpenEnded} from "./free-text.js";
import {itemsByDataset} from "./items.js";
import {gridUses, options} from "./options.js";
import {prompts} from "./prompts.js";
import {runGrid} from "./two-rounds.js";

export const protocol = defineProtocol(tables, {
  options,
  prompts,
  *tasks(context: Context) {
    const {model, options, rows} = context;
    const named = [
      ...gridUses(options).flatMap(({models = []}) => models),
      ...options.without_logprobs,
      ...options.without_system,
    ];
    // This refuses a name that is no model of the project, which would otherwise match nothing in silence.
    for (const name of named) context.canPrefill(name);
    const uses = gridUses(options)
      .filter(({models}) => !models || models.includes(model))
      .map((use) => ({...use, sampled: use.sampled || options.without_logprobs.includes(model)}));
    requireOneUseEach(uses);
    const datasets = itemsByDataset(rows("items"), rows("options"), options.seed);
    // Datasets take turns, so that a run that is stopped early has some of each.
    const inTurn = datasets.flatMap((items) => [...items.entries()]).sort(([a], [b]) => a - b);
    for (const [place, item] of inTurn) {
      // An item's calls go together, so that a server can reuse the prompt that they share.
      yield async () => {
        const dialogues = [false, true].map((isSampled) => new Dialogue(context, item, isSampled));
        const own = uses.filter(({grid, items = Infinity}) => grid !== "justification" && place < items);
        await Promise.all(
          own.map((use) => (use.grid === OPEN_ENDED ? runOpenEnded : runGrid)(context, dialogues[+use.sampled], use)),
        );
      };
    }
    for (const use of uses.filter(({grid}) => grid === "justification")) {
      for (const items of datasets) {
        for (const condition of use.conditions) {
          yield () => explainRevisions(context, items.slice(0, use.items), use, condition);
        }
      }
    }
  },
});

/** The free-text tables have no column that would tell two uses apart. */
function requireOneUseEach(uses: readonly {grid: string}[]): void {
  for (const name of [OPEN_ENDED, "justification"]) {
    if (uses.filter(({grid}) => grid === name).length < 2) continue;
    throw new InputError(`recount.yaml: \`grids\` lists ${quoted(name)} twice for one model. List it once.`);
  }
}
