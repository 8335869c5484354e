// Words what a student should mend, once. The terminal, Gradescope and the student's page each draw it.
import { listOf, plural, quote } from "../../program/diagnostic.js";
import { causesOf, routinesOf, stopOf, type Cause } from "../causes.js";
import { VERDICTS, type Pictures, type Verdict } from "../failure.js";
import { nameOf } from "../handed-in/files.js";
import { OWN_DATA, totalOf, type CaseResult, type SubmissionResult, type Warning } from "../results.js";
import { WarningTeller } from "./warnings.js";

const MOST_NAMED = 4;
const MOST_ALIKE = 5;

/** A listing keeps its lines and columns. */
export interface FeedbackPart {
  readonly kind: "text" | "listing" | "command";
  readonly text: string;
  /** They go after the text, where pictures can be shown. */
  readonly pictures?: Pictures | undefined;
  /** Whether a student needs the suite's data to run this command. */
  readonly needsData?: boolean | undefined;
}

/** One thing to mend. */
export interface FeedbackItem {
  readonly number: number;
  readonly heading: string;
  /** How many cases and points hang on it. */
  readonly stake: string;
  readonly example: CaseResult;
  /** The example, and a line for each case that adds to it. */
  readonly brief: readonly FeedbackPart[];
  /** For where each case has a place of its own, starting with the example. */
  readonly byCase: ReadonlyMap<CaseResult, readonly FeedbackPart[]>;
  /** Whether `byCase` shows something that `brief` does not. */
  readonly hasMore: boolean;
}

export interface Feedback {
  readonly items: readonly FeedbackItem[];
  readonly notes: readonly string[];
}

/** It holds nothing but what is in these cases, so leave out those that the reader may not see. */
export function feedbackOn(cases: readonly CaseResult[]): Feedback {
  const causes = causesOf(cases);
  const teller = new WarningTeller();
  // Where unrestored registers fail cases of their own, all warnings of them are told there.
  const home = causes.find(({ bond }) => bond === "unrestored");
  const warningsOf = (cause: Cause): Warning[] =>
    [cause, ...causes.filter((other) => other !== cause)].flatMap((source) =>
      source.cases.flatMap(({ findings = [] }) =>
        findings.filter(({ unrestored }) => ((unrestored && home) ?? source) === cause),
      ),
    );
  const items = causes.map((cause, i): FeedbackItem => {
    const lead = i > 0 ? "Then" : causes.length > 1 ? "Mend this first" : "Mend this";
    const warnings = warningsOf(cause);
    const found = [...part("text", teller.recall(warnings)), ...part("listing", teller.tell(warnings))];
    return {
      number: i + 1,
      heading: `${causes.length > 1 ? `${i + 1}. ` : ""}${lead}: ${titleOf(cause)}`,
      stake: `${plural(cause.cases.length, "case")}, ${pointsText(totalOf(cause.cases, "points"))}`,
      example: cause.cases[0]!,
      ...explained(cause, found, causes.slice(i + 1)),
    };
  });
  const signatures = [...new Set(cases.flatMap(({ signature }) => (signature ? `\`${signature}\`` : [])))];
  const orders =
    signatures.length > 0
      ? [`The arguments were given in the order that fits best: ${listOf(signatures, "and")}.`]
      : [];
  return { items, notes: [...new Set(cases.flatMap(({ notes = [] }) => notes)), ...orders] };
}

export function titleOf({ bond, cases }: Cause): string {
  const example = cases[0]!;
  const { verdict, summary = "", clues } = example;
  const routines = routinesOf(cases).map(quote);
  switch (bond) {
    case "unrun":
      return clues?.error
        ? "the program does not assemble"
        : example.details
          ? `the program ${VERDICTS[verdict]}`
          : summary;
    case "unrestored":
      return routines.length > 1
        ? `${routines.length} routines do not restore the registers that they must keep`
        : `${routines[0]} does not restore the registers that it must keep`;
    case "ungiven":
      return routines.length > 1
        ? `${routines.length} routines count on ${clues!.ungiven}, which they were not given`
        : `${routines[0]} counts on a register that it was not given`;
    case "bug":
      return `the likely bug ${example.bug!.routine ? `in ${quote(example.bug!.routine)}, ` : ""}at ${lineOf(example)}`;
    case "line":
      return `the ${verdict === "fault" ? "fault" : "warning"} at ${lineOf(example)}`;
    case "routine": {
      const subject = clues ? (routines[0] ?? "the program") : `the case ${quote(example.name)}`;
      if (verdict === "wrong") return `${subject} ${clues ? "gives a wrong result" : "fails"}`;
      return `${subject} ${verdict === "fault" ? "faults" : VERDICTS[verdict]}`;
    }
  }
}

function explained(
  cause: Cause,
  found: readonly FeedbackPart[],
  later: readonly Cause[],
): Pick<FeedbackItem, "brief" | "byCase" | "hasMore"> {
  const { bond, cases, waitsFor } = cause;
  const [example, others] = [cases[0]!, cases.slice(1)];
  const [opening, command] = [openingOf(example, cause), commandOf(example)];
  const links = linksOf(cause, later);
  // Which registers are lost does not depend on what a routine was given.
  const details = bond === "unrestored" ? [] : detailsOf(example);
  const first = [...opening, ...details, ...found, ...links, ...command];
  const byCase = new Map([[example, first], ...others.map((each) => [each, followerOf(each, cause)] as const)]);

  // A wrong result says little while a routine that it rests on is wrong.
  const isPutOff = example.verdict === "wrong" && waitsFor.length > 0 && details.length > 0;
  const brief = [...opening, ...(isPutOff ? [] : details), ...found, ...links, ...command, ...alike(cause)];
  return { brief, byCase, hasMore: isPutOff || ((bond === "routine" || bond === "bug") && others.length > 0) };
}

/** Without the words that the title, the fault or the warning after it has too. */
function openingOf(each: CaseResult, { bond }: Cause): FeedbackPart[] {
  const { verdict, summary, clues, findings = [] } = each;
  if (bond === "unrun" || (bond === "unrestored" && findings.some(({ unrestored }) => unrestored))) return [];
  if (bond !== "line") return part("text", summary);
  return part("text", `${clues?.subject} ${verdict === "fault" ? "faults" : VERDICTS[verdict]}.`);
}

/** How it bears on the other things to mend. */
function linksOf({ cases, waitsFor }: Cause, later: readonly Cause[]): FeedbackPart[] {
  const own = routinesOf(cases);
  const callers = later.filter((other) => other.waitsFor.some((routine) => own.includes(routine)));
  const count = callers.reduce((sum, other) => sum + other.cases.length, 0);
  const [fails, that] = waitsFor.length > 1 ? ["fail", "those"] : ["fails", "that"];
  return [
    ...part(
      "text",
      waitsFor.length > 0 && `It calls ${named(waitsFor)}, which ${fails} too. Mend ${that}, and then try this again.`,
    ),
    ...part("text", count > 0 && waitsFor.length === 0 && `Mending this may mend ${plural(count, "other case")} too.`),
  ];
}

/** A case after the example, where it has a place of its own. */
function followerOf(each: CaseResult, { bond, cases }: Cause): FeedbackPart[] {
  const example = cases[0]!;
  const [see, command] = [`See ${quote(example.name)}.`, commandOf(each)];
  if (bond === "unrun") return part("text", each.details ? `It could not be run. ${see}` : each.summary);
  if (bond === "line") return [...part("text", `${each.clues?.subject} fails at ${lineOf(each)}. ${see}`), ...command];
  if (bond === "unrestored" || bond === "ungiven") return [...part("text", `${each.summary}. ${see}`), ...command];
  const warned = part("text", Boolean(each.findings?.length) && `For its warnings, see ${quote(example.name)}.`);
  return [...part("text", each.summary), ...detailsOf(each), ...warned, ...command];
}

/** The cases after the example, in a line each at most. */
function alike({ bond, cases }: Cause): FeedbackPart[] {
  const [example, others] = [cases[0]!, cases.slice(1)];
  if (bond === "unrun") return [];
  if (bond === "ungiven") {
    const routines = routinesOf(cases).slice(1);
    return part("text", routines.length > 0 && `The same goes for ${listOf(routines.map(quote), "and")}.`);
  }
  if (bond === "line" || bond === "bug")
    return part("text", others.length > 0 && `The same line fails ${named(others.map(({ name }) => name))}.`);
  const untold = others.filter(({ findings }) => bond === "routine" || !findings?.some(({ unrestored }) => unrestored));
  const lines = [...new Set(untold.map(({ summary }) => summary))].filter((line) => line !== example.summary);
  const more = lines.splice(MOST_ALIKE).length;
  const listed = [...lines, ...(more > 0 ? [`… and ${more} more`] : [])];
  return part("listing", listed.length > 0 && ["Also:", ...listed].join("\n  "));
}

/** Without the folders, which the message under it has. */
function lineOf(each: CaseResult): string {
  const { file, line } = each.bug ?? stopOf(each)!.location!;
  return `${nameOf(file)}:${line}`;
}

function named(names: readonly string[]): string {
  const shown = names.length > MOST_NAMED ? names.slice(0, MOST_NAMED - 1) : names;
  return listOf([...shown.map(quote), ...(shown === names ? [] : [`${names.length - shown.length} more`])], "and");
}

const detailsOf = ({ details, pictures }: CaseResult): FeedbackPart[] =>
  part("listing", details).map((listing) => ({ ...listing, pictures }));

const commandOf = ({ reproduce, reproduceOwn }: CaseResult): FeedbackPart[] =>
  part("command", reproduce).map((command) => ({ ...command, needsData: reproduceOwn?.needsData }));

function part(kind: FeedbackPart["kind"], text: string | false | undefined): FeedbackPart[] {
  return text ? [{ kind, text: text.trimEnd() }] : [];
}

const pointsText = (points: number): string => `${points} ${points === 1 ? "point" : "points"}`;

/** How a case went, in two or three words. */
export function outcomeOf({ verdict, clues, details }: CaseResult): string {
  if (verdict === "refused" && !details) return "no program";
  return clues?.isUnrestored ? "register not restored" : VERDICTS[verdict];
}

/** The same for a submission, from its gravest cases. */
export function gravestOutcome({ verdict, cases }: SubmissionResult): string {
  const outcomes = new Set(cases.filter((each) => each.verdict === verdict).map(outcomeOf));
  return outcomes.size === 1 ? [...outcomes][0]! : VERDICTS[verdict];
}

/** With the commands that a student can run. */
export const forStudent = (cases: readonly CaseResult[]): CaseResult[] =>
  cases.map((each) => ({ ...each, reproduce: each.reproduceOwn?.text }));

/** What a student must know to run one of those. */
export function leadToOwn({ needsData }: FeedbackPart): string {
  const data = needsData ? `, with your teacher's files in a folder ${OWN_DATA} there` : "";
  return `To see it in the debugger, run this in the folder of your source${data}:`;
}

export function plainText(
  parts: readonly FeedbackPart[],
  leadTo = (_command: FeedbackPart): string => "To see it in the debugger:",
): string {
  return parts.map((each) => (each.kind === "command" ? `${leadTo(each)}\n  ${each.text}` : each.text)).join("\n");
}

/** For a student. What went wrong in the suite is the teacher's to read, and might give its answers away. */
export function whyUnmarked({ verdict, cases }: SubmissionResult): string {
  const reasons: Partial<Record<Verdict, string>> = {
    interrupted: "the grading was interrupted",
    error: "the suite failed",
  };
  return `Not graded, because ${reasons[verdict] ?? cases[0]?.summary}. This is no mark: tell your teacher.`;
}
