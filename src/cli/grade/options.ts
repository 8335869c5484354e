import { InvalidArgumentError, type Command } from "commander";
import type { Settings } from "../../program/settings.js";
import { withJsonOption } from "../options/assembly.js";
import { addAnother, optionFor, parsePositive, timeoutOption, withSettings } from "../options/settings.js";

export interface GradeFlags extends Settings<"checking">, Pick<Settings, "seed" | "maxSteps" | "defines"> {
  readonly class?: string;
  readonly student?: readonly string[];
  readonly json?: string;
  readonly csv?: string;
  readonly semicolons?: true;
  readonly junit?: string;
  readonly gradescope?: string;
  readonly html?: string;
  readonly update?: true;
  readonly details?: true;
  readonly jobs?: number;
  readonly timeout: number;
}

function onlyOnce(text: string, earlier: string | undefined): string {
  if (earlier === undefined) return text;
  throw new InvalidArgumentError("Grade one download at a time.");
}

export function defineGrade(command: Command): void {
  withJsonOption(withSettings(command, "checking"))
    .description("grade submissions with a suite")
    .argument("<suite>", "a .mjs or .json file, or minesweeper, minesweeper-game, buscaminas or puzzle15")
    .argument("[submission...]", "a folder, a zip or a file for each student")
    .option("--class <download>", "grade everyone in a zip or a folder, as Moodle or Canvas hands it out", onlyOnce)
    .option("--student <name>", "only this student of the class, by name or number; repeatable", addAnother)
    .option("--csv <file>", "also write the scores for a spreadsheet")
    .option("--semicolons", "write the CSV with semicolons and decimal commas")
    .option("--junit <file>", "also write JUnit's XML")
    .option("--gradescope <file>", "also write Gradescope's results.json; for several submissions, give a folder")
    .option("--html <folder>", "also write a page for each student, and index.html for the teacher")
    .option("--update", "write the suite's PNGs from what this one submission draws")
    .option("--details", "explain every failure, however many submissions fail")
    .option("-j, --jobs <N>", "the number of threads (default: one for each core)", parsePositive)
    .addOption(optionFor("seed", "generate other inputs (default: 1)"))
    .addOption(optionFor("maxSteps", "the limit for each run, in place of the suite's"))
    .addOption(timeoutOption())
    .addOption(optionFor("defines"));
}
