// Runs a program in the terminal, and says how it ended.
import { formatDiagnostic, headingWith } from "../../report/diagnostics.js";
import { describeFault } from "../../report/messages.js";
import { explainInterruption } from "../../runner/faults.js";
import type { Runner } from "../../runner/runner.js";
import { STATUS } from "../status.js";
import { runProgram, type RunOutcome, type Showing } from "./driver.js";
import type { LiveFindings } from "./live-findings.js";
import type { StandardInput } from "./standard-input.js";
import { endTerminalLine, paletteFor, write, writeExactly } from "./streams.js";

export interface Finished {
  /** The fields of the JSON report. */
  readonly report: {
    readonly outcome: RunOutcome["kind"];
    readonly status: number;
    readonly instructions: number;
    readonly fault: object | undefined;
    readonly findings: readonly object[] | undefined;
  };
  readonly seconds: number;
}

export async function runAndExplain(
  runner: Runner,
  input: StandardInput,
  { checking, ...showing }: Showing & { readonly checking?: LiveFindings },
): Promise<Finished> {
  const started = process.hrtime.bigint();
  const outcome = await runProgram(runner, input, { ...showing, messages: checking?.messages });
  const seconds = Number(process.hrtime.bigint() - started) / 1e9;

  const ownFault = "fault" in outcome ? outcome.fault : undefined;
  const fault = outcome.kind === "interrupted" ? explainInterruption(runner.machine) : ownFault;
  const { findings, text = "" } = checking?.end(outcome.kind === "exit") ?? {};
  // A finding is the likely cause of any fault that follows it.
  const hasFailed = findings?.length && outcome.kind !== "interrupted";
  const status = hasFailed ? STATUS.failed : statusOf(outcome);
  const word = outcome.kind === "interrupted" ? "stopped" : undefined;
  const message = (fault ? formatDiagnostic(fault, await paletteFor("stderr"), headingWith(word)) : "") + text;
  // The terminal has shown ^C, wherever the cursor was.
  if (outcome.kind === "interrupted" && process.stderr.isTTY) await writeExactly("stderr", "\n");
  await (message ? write("stderr", message) : endTerminalLine());
  const instructions = runner.machine.steps;
  const report = { outcome: outcome.kind, status, instructions, fault: fault && describeFault(fault), findings };
  return { report, seconds };
}

export function statusOf(outcome: RunOutcome): number {
  if (outcome.kind === "output-closed") return STATUS.success;
  return outcome.kind === "exit" ? outcome.status : STATUS[outcome.kind];
}
