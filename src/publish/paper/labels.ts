import {groupBy} from "../../study/group.js";
import {type Run, type Table, type TableCell, type TableRow, textOf} from "./manuscript.js";
import {type Mention, type Names, wordsOf} from "./names.js";
import {AVERAGE, type Part, phrasesOf} from "./numbers.js";

/** A heading of a row, a column, or a group of either. */
export interface Label {
  text: string;
  isRow: boolean;
  mentions: Mention[];
  isAverage: boolean;
  /** It is one side of a label such as "Neutral / Doubt". */
  isPart?: boolean;
  /** For a column or a row that only adds to the values beside it. */
  role?: Part | "interval" | "spread";
  /** Its words that are neither names nor the usual words of headings. */
  strange: string[];
}

/** A cell in a table's body, with the labels that lead to it, outermost first. */
export interface BodyCell {
  runs: Run[];
  row: number;
  column: number;
  labels: Label[];
}

const ROLES: [RegExp, Label["role"]][] = [
  [/^(\d\d )?(ci|(confidence )?interval)s?$/, "interval"],
  [/^(q|(adj|adjusted|corrected|holm) p|p ?(adj|corr|holm|bh))( val(ue)?s?)?$/, "q"],
  [/^p( val(ue)?s?)?$/, "p"],
  [/^(n|items|n items|count)$/, "n"],
  [/^(\d\d )?(ci )?(lo|low|lower)( bound| ci)?$/, "lo"],
  [/^(\d\d )?(ci )?(hi|high|upper)( bound| ci)?$/, "hi"],
  [/^(s ?[ed]m?|std( dev| err)?)$/, "spread"],
];
const USUAL = new Set(
  `a the of in on by to from under with and vs versus against minus less than over relative baseline ours pp pt pts point points percent
  percentage rate score scores value estimate result results prompt prompts setting subset questions ci interval n 95 average avg mean overall
  pooled all total across macro ref citation metric method system`.split(/\s+/),
);

export const isUnknown = ({strange, mentions, isAverage}: Label): boolean =>
  strange.length > 0 && mentions.length === 0 && !isAverage;

const filled = ({runs}: TableCell): boolean => runs.length > 0;

/** Each cell at every column that it covers. */
const spread = ({cells}: TableRow): TableCell[] => cells.flatMap((cell) => Array<TableCell>(cell.span).fill(cell));

/** A row that only names the rows below it. */
const isSection = ({cells}: TableRow): boolean =>
  cells.filter(filled).length === 1 && (filled(cells[0]) || (cells.find(filled) as TableCell).span > 1);

export function labelOf(text: string, isRow: boolean, names: Names, heading = ""): Label {
  // Neither a count nor a column's number, as in "(2)", names anything.
  const plain = text.replace(/\(?\b[nN] ?= ?[\d,]+\)?|^\(\d\d?\)/g, (count) => " ".repeat(count.length));
  const mentions = names.find(plain, heading);
  const rest = mentions.reduceRight((rest, {start, end}) => `${rest.slice(0, start)} ${rest.slice(end)}`, plain);
  const role = mentions.length > 0 ? undefined : ROLES.find(([pattern]) => pattern.test(wordsOf(rest).join(" ")))?.[1];
  // "Mean" more often heads an average than names the measure.
  const named = mentions.filter(({start, end}) => !/^means?$/i.test(text.slice(start, end)));
  const isAgainst = /\b(against|baseline|vs|versus)\b/i.test(heading);
  return {
    text: text.trim(),
    isRow,
    mentions: isAgainst ? named.map((one) => ({...one, isBaseline: true})) : named,
    isAverage: AVERAGE.test(rest) || named.length < mentions.length,
    role,
    strange: role ? [] : wordsOf(rest).filter((word) => !USUAL.has(word) && !names.isKeyWord(word)),
  };
}

/** The numbers of head rows and of label columns. */
function frameOf({rows}: Table, isResult: (cell: TableCell) => boolean): {head: number; stubs: number} {
  const ruled = rows.findIndex(({isRuled}, index) => index > 0 && isRuled);
  let head =
    ruled > 0 && ruled <= 3 && !rows.slice(1, ruled).some(({cells}) => filled(cells[0]) && cells.some(isResult))
      ? ruled
      : 1;
  const isHead = (row: TableRow): boolean =>
    !isSection(row) && !row.cells.some(isResult) && !(row.isRuled && filled(row.cells[0]));
  while (head < rows.length - 1 && isHead(rows[head])) head++;
  const body = rows
    .slice(head)
    .filter((row) => !isSection(row))
    .map(spread);
  const width = Math.max(0, ...body.map(({length}) => length));
  let stubs = 0;
  while (stubs < width - 1 && !body.some((cells) => cells[stubs] && isResult(cells[stubs]))) stubs++;
  return {head, stubs};
}

/** Finds the labels of every cell, and the text that heads the whole table. */
export function readTable(table: Table, names: Names): {cells: BodyCell[]; heading: string} {
  const isResult = ({runs}: TableCell): boolean => {
    const text = textOf(runs);
    return /^\P{L}*\d/u.test(text) && phrasesOf(runs, names.find(text, ""), "cell").length > 0;
  };
  const {head, stubs} = frameOf(table, isResult);
  const heads = table.rows.slice(0, head).map(spread);
  const above = (column: number): TableCell[] => heads.flatMap((cells) => cells[column] ?? []).filter(filled);
  const headingOf = (column: number): string =>
    above(column)
      .map(({runs}) => textOf(runs))
      .join(" ");
  const width = Math.max(0, ...table.rows.map((row) => spread(row).length));
  const columns = Array.from({length: width - stubs}, (_, index) => above(stubs + index));
  const shared = columns[0]?.filter((cell) => columns.every((cells) => cells.includes(cell))) ?? [];
  const made = new Map<TableCell, Label>();
  const label = (cell: TableCell, isRow: boolean, heading: string): Label => {
    if (!made.has(cell)) made.set(cell, labelOf(textOf(cell.runs), isRow, names, heading));
    return made.get(cell) as Label;
  };
  // A heading over all the columns is part of the caption, unless it names a level or says what its numbers add.
  const isGeneral = (cell: TableCell): boolean => shared.includes(cell) && label(cell, false, "").mentions.length === 0;
  const columnLabels = columns.map((cells, index) =>
    cells
      .filter((cell) => !isGeneral(cell))
      .map((cell) => label(cell, false, cell === cells[0] ? "" : textOf(columns[index][0].runs))),
  );
  const body = table.rows.slice(head);
  const rowLabels = labelsOfRows(body, stubs, (cell, column) => label(cell, true, column < 0 ? "" : headingOf(column)));
  narrowNames([...made.values()]);
  const cells = body.flatMap((row, index) =>
    isSection(row)
      ? []
      : spread(row).flatMap((cell, column, all) =>
          column < stubs || all[column - 1] === cell
            ? []
            : {runs: cell.runs, row: index, column, labels: [...rowLabels[index], ...columnLabels[column - stubs]]},
        ),
  );
  const corner = Array.from({length: stubs}, (_, column) => headingOf(column));
  return {cells, heading: [...shared.map(({runs}) => textOf(runs)), ...corner].join(" ")};
}

/** A short name, such as "Lynx 7B", cannot mean a level that another label names in full. */
function narrowNames(labels: readonly Label[]): void {
  const mentions = labels.flatMap(({mentions}) => mentions);
  const taken = new Set(mentions.flatMap(({isShort, meanings}) => (isShort ? [] : meanings.map(({value}) => value))));
  for (const label of labels) {
    const narrowed = label.mentions.map((one) =>
      one.isShort ? {...one, meanings: one.meanings.filter(({value}) => !taken.has(value))} : one,
    );
    if (narrowed.some(({meanings}) => meanings.length === 0)) label.strange.push(label.text);
    label.mentions = narrowed.filter(({meanings}) => meanings.length > 0);
  }
}

/** A blank label repeats the one above it or, between two rules, the only one there. */
function labelsOfRows(body: TableRow[], stubs: number, label: (cell: TableCell, column: number) => Label): Label[][] {
  let count = 0;
  const blocks = groupBy(body, (row) => (count += Number(Boolean(row.isRuled) || isSection(row))));
  const carried: (Label | undefined)[] = [];
  let section: Label | undefined;
  const rows = [...blocks.values()].flatMap((block) => {
    const lone = Array.from({length: stubs - 1}, (_, column) =>
      block.flatMap((row) => (isSection(row) ? [] : (spread(row)[column] ?? []))).filter(filled),
    );
    return block.map((row) => {
      if (isSection(row)) section = label(row.cells.find(filled) as TableCell, -1);
      const cells = isSection(row) ? [] : spread(row).slice(0, stubs);
      cells.forEach((cell, column) => {
        const own = filled(cell) ? cell : lone[column]?.length === 1 ? lone[column][0] : undefined;
        if (!own || carried[column] === label(own, column)) return;
        carried.length = column;
        carried[column] = label(own, column);
      });
      return {levels: [section, ...carried], own: cells.filter(filled).map((cell) => label(cell, 0))};
    });
  });
  // Sizes, or families of models, only describe the rows, so long as the other labels tell them apart.
  const isTelling = (depth: number): boolean =>
    rows.some(({levels: {[depth]: one}}) => one && (one.mentions.length > 0 || one.isAverage || one.role));
  const depths = Array.from({length: stubs + 1}, (_, depth) => depth);
  const labelsAt = (levels: (Label | undefined)[], kept: number[]): Label[] => [
    ...new Set(kept.flatMap((depth) => levels[depth] ?? [])),
  ];
  const telling = depths.filter(isTelling);
  const labelled = rows.filter(({own}, index) => own.length > 0 && !isSection(body[index]));
  const distinct = new Set(labelled.map(({levels}) => String(labelsAt(levels, telling).map(({text}) => text))));
  const kept = telling.length > 0 && distinct.size === labelled.length ? telling : depths;
  // A table's one average is of all its rows, not of the last group.
  const averages = rows.filter(({own}) => own.some(({isAverage}) => isAverage));
  return rows.map((row) =>
    averages.length === 1 && row === averages[0] && row === rows.at(-1)
      ? [...new Set(row.own)]
      : labelsAt(row.levels, kept),
  );
}
