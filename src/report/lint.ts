// What `lint` finds, as text and as plain data.
import type { LintFinding, Rank } from "../checks/lint/notes.js";
import { listOf, plural } from "../program/diagnostic.js";
import { formatDiagnostic } from "./diagnostics.js";
import { headingWithCode, type DescribedFinding } from "./findings.js";
import { describeFault } from "./messages.js";
import { NO_COLOUR, type Palette } from "./text.js";

const WORDS: Readonly<Record<Rank, string>> = { mistake: "warning", convention: "note", remark: "remark" };

function formatLintFinding(finding: LintFinding, palette: Palette): string {
  return formatDiagnostic(finding, palette, headingWithCode(WORDS[finding.rank]));
}

export function formatLinted(findings: readonly LintFinding[], palette: Palette): string {
  if (findings.length === 0) return "";
  const counts = Object.entries(WORDS).flatMap(([rank, word]) => {
    const { length } = findings.filter((finding) => finding.rank === rank);
    return length > 0 ? [plural(length, word)] : [];
  });
  const summary = `${listOf(counts, "and")}. If one is intended, put \`# nocheck\` on its line.`;
  return [...findings.map((finding) => formatLintFinding(finding, palette)), `${summary}\n`].join("\n");
}

export function describeLintFinding(
  finding: LintFinding,
): Omit<DescribedFinding, "harmless"> & { readonly rank: Rank } {
  const { rank, origins } = finding;
  return { ...describeFault(finding), rank, origins, text: formatLintFinding(finding, NO_COLOUR) };
}
