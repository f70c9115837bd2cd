import {execSync} from "node:child_process";
import {existsSync} from "node:fs";
import {Launcher} from "chrome-launcher";
import {type Browser, chromium} from "playwright-core";

/** Where there is none, the finder gives nothing on macOS and Windows, but throws on Linux. */
export function systemChrome(): string | undefined {
  try {
    return Launcher.getFirstInstallation();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_LAUNCHER_PATH_NOT_SET") return undefined;
    throw error;
  }
}

function installed(): string | undefined {
  return [systemChrome(), chromium.executablePath()].find((path) => path && existsSync(path));
}

/** Finds Chrome or Chromium (CHROME_PATH names one), and installs Chromium where there is neither. */
export function chromiumPath(): string {
  if (!installed()) {
    const canUseApt = process.getuid?.() === 0 && existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release");
    const command = canUseApt
      ? "apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation"
      : "npx playwright-core install chromium";
    console.error(`No Chrome or Chromium was found. Running: ${command}`);
    execSync(command, {
      stdio: ["ignore", "ignore", "inherit"],
      env: {...process.env, DEBIAN_FRONTEND: "noninteractive"},
    });
  }
  const path = installed();
  if (!path) throw new Error("Install Chrome or Chromium, or set CHROME_PATH to one.");
  return path;
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({executablePath: chromiumPath()});
}
