// `lint`: the mistakes that can be found without a run, on every way through a program.
import type { Program } from "../../program/program.js";
import { checkCallersValues } from "./callers-values.js";
import { Customs, remarkOnCustoms } from "./customs.js";
import { checkFalls } from "./falls.js";
import { LintNotes, type LintFinding } from "./notes.js";
import { checkReturns } from "./returns.js";
import { checkSavedRegisters } from "./saved-registers.js";
import { Survey } from "./survey.js";
import { checkTemporaries } from "./temporaries.js";
import { checkUnreached } from "./unreached.js";
import { checkUnset } from "./unset.js";

/** Undefined if the program has too many ways to follow them all. */
export function lint(program: Program, skipped: readonly string[] = []): LintFinding[] | undefined {
  const survey = new Survey(program);
  if (survey.isTooLarge) return undefined;
  const context = { survey, notes: new LintNotes(program, skipped), customs: new Customs(survey) };
  checkFalls(context);
  checkReturns(context);
  checkCallersValues(context);
  checkUnset(context);
  checkTemporaries(context);
  checkSavedRegisters(context);
  remarkOnCustoms(context.customs, context.notes);
  checkUnreached(context);
  return context.notes.findings;
}
