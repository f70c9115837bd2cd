import {readFile} from "node:fs/promises";
import {join} from "node:path";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import type {Project} from "../loaders/project.js";
import {pagePath} from "../src/publish/manifest.js";

/** A page of its own, which Framework prefers to the study's, for each entry that chooses its figures. */
export function chosenFigurePages({studies}: Project): Promise<[string, Buffer][]> {
  const pages = studies.map(async (spec): Promise<[string, Buffer][]> => {
    if (!spec.figures) return [];
    const template = await readFile(join(PACKAGE_ROOT, "src/studies", spec.study, "page.md"), "utf8");
    const page = keepFigures(template, spec.figures).replaceAll("observable.params.name", JSON.stringify(spec.name));
    return [[join("src", `${pagePath(spec)}.md`), Buffer.from(page)]];
  });
  return Promise.all(pages).then((all) => all.flat());
}

/** Drops the other figures from a study's page, with the prose that leads to them alone, and any emptied section. */
export function keepFigures(markdown: string, kept: readonly string[]): string {
  // A widget that restates a figure names it in a comment, and goes with it.
  const figureOf = (block: string): string | undefined =>
    /^\$\{page\.(?:figure\(|widget\(\w+\) \/\* with )"([^"]+)"(?:\)| \*\/)\}\s*$/.exec(block)?.[1];
  const isDropped = (block: string): boolean => !kept.includes(figureOf(block) ?? kept[0]);
  const isProse = (block: string): boolean => !/\$\{|```/.test(block);
  const sections = markdown.split(/\n\n(?=## )/).flatMap((section, index) => {
    const blocks = section.split("\n\n");
    const shown = blocks.filter((block) => !isProse(block));
    if (index > 0 && shown.length > 0 && shown.every(isDropped)) return [];
    const opening = blocks.findIndex((block) => !isProse(block));
    const leadsNowhere = (place: number): boolean => {
      const rest = blocks.slice(place);
      const next = rest.slice(
        Math.max(
          0,
          rest.findIndex((block) => !isProse(block)),
        ),
      );
      const run = next.slice(0, [...next, ""].findIndex(isProse));
      return run.length > 0 && run.every(isDropped);
    };
    const stays = (block: string, place: number): boolean =>
      isProse(block) ? index === 0 || place < opening || !leadsNowhere(place) : !isDropped(block);
    return blocks.filter(stays).join("\n\n");
  });
  return sections.join("\n\n");
}
