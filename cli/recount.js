#!/usr/bin/env node
// Only names and flags are here. A command's code loads when it runs, so that `--help` answers at once.
import {createRequire} from "node:module";

const require = createRequire(import.meta.url);
const {Command, InvalidArgumentError, Option} = require("commander");
const {version, description} = require("../package.json");
const program = new Command("recount").description(description).version(version);

/** A command that calls `run` of the file of its name, with its arguments and options. */
function command(name, about) {
  return program
    .command(name)
    .description(about)
    .action(async (...parameters) => {
      const {importCompiled} = await import("../loaders/compiled.js");
      const {reportingErrors} = await importCompiled("errors");
      await reportingErrors(async () => (await importCompiled(name)).run(...parameters.slice(0, -1)));
    });
}

const projectCommand = (name, about) =>
  command(name, about).argument(
    "[dir]",
    "the project's folder (default: this folder, or data/ in a checkout of Recount)",
  );

function pairs(text, earlier = []) {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as name=value.");
  return [...earlier, [text.slice(0, at).trim(), text.slice(at + 1)]];
}

function several(text, earlier = []) {
  return [...earlier, text];
}

function amount(text) {
  if (!/^(\d+|\d*\.\d+)$/.test(text)) throw new InvalidArgumentError("Write a number such as 5 or 0.5.");
  return Number(text);
}

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Write a whole number such as 3.");
  return Number(text);
}

function port(text) {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give 1 to 65535.");
  return text;
}

command("init", "write a small working project, with a workflow for GitHub Pages")
  .argument("[dir]", "where to write it (default: this folder)")
  .option("--study <name>", "experiment, compare, ratings (the default), belief, conformity, distortion or custom")
  .addOption(
    new Option("--from <files...>", "propose an experiment for these tables, logs or folders").conflicts("study"),
  );

projectCommand("dev", "preview the site on loopback, following changes to data and pages")
  .option("--port <number>", "the port (default: the first free one from 3000)", port)
  .option("--open", "open a browser");

projectCommand("build", "run the loaders and write the static site")
  .option("--out <dir>", "where to write the site", "dist")
  .option("--offline", "build from stored model responses alone, and say what is missing")
  .option("-y, --yes", "agree to the plan of model calls without being asked");

command("analyze", "print a study's findings and main table from files, folders or a project")
  .argument("<study>", "a study, or its name in the project")
  .argument("[paths...]", "files, folders, or one project")
  .option("--all", "print every estimate, and not only the findings and the main table")
  .option("--json", "print JSON")
  .addOption(new Option("--preset <name>", "a set of analysis choices").choices(["recommended", "as-published"]))
  .option("--set <key=value>", "change a setting; repeatable", pairs)
  .option("--only <column=value>", "keep only such rows; repeatable", pairs)
  .option("--without <column=value>", "leave such rows out; repeatable", pairs)
  .option("--fragility <check>", "run a check of the headline instead, such as specifications");

projectCommand("collect", "get the model responses that the project's studies lack")
  .addOption(new Option("--plan", "only count calls, tokens and cost").conflicts(["batchIn", "batchOut"]))
  .option("--json", "print the counts as JSON")
  .addOption(
    new Option("--sample <items>", "try the first few items, and print each prompt, reply and answer")
      .argParser(count)
      .conflicts(["json", "batchIn", "batchOut"]),
  )
  .option("-y, --yes", "agree to the plan without being asked")
  .option("--only <name>", "collect for this study of the project alone; repeatable", several)
  .option("--model <name>", "test this model alone; repeatable", several)
  .option("--url <model=address>", "call a model at another address; repeatable", pairs)
  .option("--max-calls <number>", "stop after this many calls", (text) => Math.floor(amount(text)))
  .option("--max-cost <amount>", "stop before spending more than this", amount)
  .option("--batch-out <dir>", "write the pending requests as each provider's batch files, and send nothing")
  .option("--batch-in <files...>", "store the responses in a batch's result and error files")
  .option("--forget-batches", "ask again for the requests in batches that were never submitted, or were lost");

projectCommand("training-data", "pick the facts that a model gets wrong, and write sets for SAT and its two baselines")
  .option("--out <dir>", "where to write them", "sets")
  .option("--only <name>", "the belief study to build them for, if several have `collect.training`")
  .option("--plan", "only count calls, tokens and cost")
  .option("-y, --yes", "agree to the plan without being asked")
  .option("--url <model=address>", "call a model at another address; repeatable", pairs);

projectCommand("check", "recompute the numbers in the paper and the project's claims, and fail if one is wrong")
  .option("--paper [file]", "the manuscript, in LaTeX or Markdown (default: the one that the project names)")
  .option("--write", "add a claim to recount.yaml for each number that is confirmed")
  .option("--if-any", "do not fail where the project has neither claims nor a manuscript")
  .option("--json", "print JSON");

projectCommand("export", "write figures, tables, rows and LaTeX macros for the paper")
  .option("--out <dir>", "where to write them", "export")
  .option("--width <pixels>", "the figures' width, at 96 to an inch (default: 624)", (text) => Math.round(amount(text)))
  .option("--font <file>", "a .ttf or .otf file for PDF and PNG, for other scripts than Latin, Greek and Cyrillic");

projectCommand("bundle", "write one ZIP for reviewers: a summary that opens from disk, and the site")
  .option("--out <file>", "the ZIP file", "appendix.zip")
  .option("--anonymous", "leave the authors out, and refuse to finish while anything names them");

await program.parseAsync();
