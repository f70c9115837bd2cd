import {withFullStop} from "../../tables/input-error.js";
import type {Exhibit} from "./exhibit.js";
import {latexText} from "./latex-text.js";

/** A float for each of a figure's PDF files, which lie beside this one. The caption says what kind of data it shows. */
export function toLatexFigure({figure, caption, source}: Exhibit, pictures: readonly {name: string}[]): string {
  const floats = pictures.map(({name}, part) =>
    [
      "\\begin{figure}[htbp]",
      "  \\centering",
      `  \\includegraphics[width=\\linewidth,height=0.8\\textheight,keepaspectratio]{\\CurrentFilePath/${name}.pdf}`,
      `  \\caption{${part > 0 ? "(Continued.) " : ""}${latexText(`${withFullStop(figure.title)} ${caption} ${source}`)}}`,
      `  \\label{fig:${name}}`,
      "\\end{figure}\n",
    ].join("\n"),
  );
  return `% Written by Recount. Needs \\usepackage{graphicx}.\n${floats.join("\n")}`;
}
