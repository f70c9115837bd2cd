import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionStatus,
} from "@codemirror/autocomplete";
import {defaultKeymap, history, historyKeymap} from "@codemirror/commands";
import {javascript, localCompletionSource} from "@codemirror/lang-javascript";
import {markdown} from "@codemirror/lang-markdown";
import {keywordCompletionSource, PostgreSQL, SQLDialect} from "@codemirror/lang-sql";
import {bracketMatching, indentOnInput, syntaxHighlighting} from "@codemirror/language";
import {Compartment, type Extension, Prec, Transaction} from "@codemirror/state";
import {EditorView, keymap, placeholder} from "@codemirror/view";
import {classHighlighter} from "@lezer/highlight";
import {KINDS, type Kind} from "../documents/format.js";
import {completeScript, completeSql} from "./completion.js";

/** The words that a query uses. PostgreSQL's full list would colour and offer half of all column names. */
const DUCKDB = SQLDialect.define({
  ...PostgreSQL.spec,
  keywords: `all and anti as asc between by case cast cross desc describe distinct else end except exclude exists filter
    from full group having ilike in inner intersect is join left like limit not nulls offset on or order outer over
    partition pivot qualify recursive replace right select semi summarize then union unpivot using values when where
    window with`.replace(/\s+/g, " "),
  types: "bigint boolean double integer timestamp varchar",
});

const HINTS: Record<Kind, string> = {
  sql: "SELECT … FROM study.table",
  js: "An expression shows its value; const names one for other cells",
  md: "Prose, with values from other cells",
};

interface EditorEvents {
  onEdit(source: string): void;
  onRun(): void;
  onLeave(): void;
  /** The names that cells define, for completion. */
  names(): string[];
}

/** One cell's CodeMirror. Tab leaves it, unless it accepts a completion. */
export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(
    source: string,
    private kind: Kind,
    private readonly events: EditorEvents,
  ) {
    const handled = (action: () => void) => (): boolean => {
      closeCompletion(this.view);
      action();
      return true;
    };
    const keys = [
      ...["Shift-Enter", "Mod-Enter"].map((key) => ({key, run: handled(events.onRun)})),
      // Escape closes a list of completions first, but only one that the reader can see.
      {key: "Escape", run: ({state}: EditorView) => completionStatus(state) !== "active" && handled(events.onLeave)()},
      {key: "Tab", run: acceptCompletion},
    ];
    this.view = new EditorView({
      doc: source,
      extensions: [
        Prec.highest(keymap.of(keys)),
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
        this.language.of(this.extensionsFor(kind)),
        [history(), bracketMatching(), indentOnInput(), syntaxHighlighting(classHighlighter), EditorView.lineWrapping],
        EditorView.updateListener.of(({transactions, state}) => {
          if (transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote)))
            events.onEdit(state.doc.toString());
        }),
      ],
    });
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  /** For a change from elsewhere, such as another tab. */
  show(source: string, kind: Kind): void {
    const {doc} = this.view.state;
    if (!doc.eq(this.view.state.toText(source))) {
      const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
      this.view.dispatch({changes: {from: 0, to: doc.length, insert: source}, annotations});
    }
    if (kind !== this.kind) this.view.dispatch({effects: this.language.reconfigure(this.extensionsFor(kind))});
    this.kind = kind;
  }

  focus(): void {
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  private extensionsFor(kind: Kind): Extension {
    const code = (language: Extension, override: CompletionSource[]): Extension => [
      language,
      closeBrackets(),
      autocompletion({override, icons: false}),
    ];
    const languages: Record<Kind, () => Extension> = {
      sql: () => code(DUCKDB, [completeSql, keywordCompletionSource(DUCKDB, true)]),
      js: () => code(javascript(), [localCompletionSource, ...completeScript(this.events.names)]),
      md: () => markdown({completeHTMLTags: false}),
    };
    return [languages[kind](), placeholder(HINTS[kind]), EditorView.contentAttributes.of({"aria-label": KINDS[kind]})];
  }
}
