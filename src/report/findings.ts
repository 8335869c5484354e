// What `--check` finds, as text and as plain data.
import type { Finding } from "../checks/findings.js";
import { formatDiagnostic, headingWith, type Heading } from "./diagnostics.js";
import type { Fault } from "./message-types.js";
import { describeFault } from "./messages.js";
import { NO_COLOUR, type Palette } from "./text.js";

export interface DescribedFinding extends Fault {
  readonly origins: readonly string[];
  /** It broke a convention, and no harm was seen to come of that. */
  readonly harmless: boolean;
}

/** The check's name is shown, since that is what switches it off. */
export function headingWithCode(word?: string): Heading {
  return (finding) => [...headingWith(word)(finding), " ", ["faint", `[${finding.code}]`]];
}

export const findingHeading = headingWithCode();

/** For a finding of which no harm has been seen. */
export const noteHeading = headingWithCode("note");

export const rankedHeading = ({ harmless }: Finding): Heading => (harmless ? noteHeading : findingHeading);

export function formatFinding(finding: Finding, palette: Palette, heading = findingHeading): string {
  return formatDiagnostic(finding, palette, heading);
}

export function describeFinding(finding: Finding): DescribedFinding {
  return {
    ...describeFault(finding),
    origins: finding.origins,
    harmless: finding.harmless ?? false,
    text: formatFinding(finding, NO_COLOUR),
  };
}
