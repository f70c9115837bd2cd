import {Launcher} from "chrome-launcher";
import {ChromePathNotSetError} from "chrome-launcher/dist/utils.js";
import {expect, onTestFinished, test, vi} from "vitest";
import {systemChrome} from "../../scripts/chromium.js";

test("a Linux machine without a browser has no Chrome, which is not an error", () => {
  const finder = vi.spyOn(Launcher, "getFirstInstallation").mockImplementation(() => {
    throw new ChromePathNotSetError();
  });
  onTestFinished(() => finder.mockRestore());
  expect(systemChrome()).toBeUndefined();
});
