import type {Page} from "playwright-core";

/** Drops files or folders from the disk on the middle of a page, as the operating system would. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const {width, height} = page.viewportSize() ?? {width: 0, height: 0};
  const at = {x: width / 2, y: height / 4, data: {items: [], files, dragOperationsMask: 1}};
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", {type, ...at});
  await session.detach();
}
