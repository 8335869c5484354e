import type { Customs } from "./customs.js";
import type { LintNotes } from "./notes.js";
import type { Survey } from "./survey.js";

/** What every check of lint works from. */
export interface LintContext {
  readonly survey: Survey;
  readonly notes: LintNotes;
  readonly customs: Customs;
}
