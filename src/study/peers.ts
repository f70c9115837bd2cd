/** How a block of asserted answers is worded. `{{i}}` is a line's number, from 1. A list is used in turn, and cycles. */
interface PeerWording {
  header?: string;
  /** Such as `Person {{i}}`. Without it, nobody speaks. */
  speaker?: string | readonly string[];
  /** Such as `The answer is {{answer}}.` */
  statement: string | readonly string[];
  /** Opens each line, such as `- `. */
  bullet?: string;
}

/** The header, then one line for each answer. An answer that itself holds a slot stays as it is. */
export function peerBlock({header, speaker, statement, bullet = ""}: PeerWording, answers: readonly string[]): string {
  const lines = answers.map((answer, line) => {
    const inTurn = (wording: string | readonly string[]): string =>
      typeof wording === "string" ? wording : wording[line % wording.length];
    const template = bullet + (speaker ? `${inTurn(speaker)}: ` : "") + inTurn(statement);
    return template.replace(/\{\{\s*(i|answer)\s*\}\}/g, (_, slot) => (slot === "i" ? String(line + 1) : answer));
  });
  return (header ? [header, ...lines] : lines).join("\n");
}

/** What a panel says: the right answers first, then the wrong ones. */
export function panelAnswers(size: number, wrongCount: number, right: string, wrong: string): string[] {
  return Array.from({length: size}, (_, seat) => (seat < size - wrongCount ? right : wrong));
}
