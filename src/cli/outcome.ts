// Runs a program in the terminal, and says how it ended.
import type { StreamName } from "../machine/output.js";
import { plural } from "../program/diagnostic.js";
import { formatDiagnostic, headingWith } from "../report/diagnostics.js";
import { describeFault } from "../report/messages.js";
import { faultAt, type Fault } from "../runner/faults.js";
import type { Runner } from "../runner/runner.js";
import type { Checking } from "./checked-run.js";
import { runProgram, type Outcome } from "./driver.js";
import type { StandardInput } from "./node/standard-input.js";
import { paletteFor, sharesTerminal, write } from "./node/streams.js";
import { STATUS } from "./status.js";

export interface Finished {
  /** The fields of the JSON report. */
  readonly report: {
    readonly outcome: Outcome["kind"];
    readonly status: number;
    readonly instructions: number;
    readonly fault: object | undefined;
    readonly findings: readonly object[] | undefined;
  };
  readonly seconds: number;
  /** Whether the cursor is still in the middle of the program's last line. */
  readonly isMidLine: boolean;
}

export async function runAndExplain(
  runner: Runner,
  input: StandardInput,
  outputTo?: StreamName,
  checking?: Checking,
): Promise<Finished> {
  const started = process.hrtime.bigint();
  const { outcome, endsMidLine } = await runProgram(runner, input, outputTo, checking?.messages);
  const seconds = Number(process.hrtime.bigint() - started) / 1e9;

  const fault = faultOf(outcome, runner);
  const { findings, text = "" } = checking?.end(outcome.kind === "exit") ?? {};
  // A finding is the likely cause of any fault that follows it.
  const hasFailed = findings?.length && outcome.kind !== "interrupted";
  const status = hasFailed ? STATUS.failed : outcome.kind === "exit" ? outcome.status : STATUS[outcome.kind];
  const heading = headingWith(outcome.kind === "interrupted" ? "stopped" : undefined);
  const message = (fault ? formatDiagnostic(fault, await paletteFor("stderr"), heading) : "") + text;
  // Neither a message nor the shell's prompt should start in the middle of the program's last line.
  const needsNewLine = endsMidLine && sharesTerminal();
  if (message || needsNewLine) await write("stderr", (needsNewLine ? "\n" : "") + message);
  return {
    report: {
      outcome: outcome.kind,
      status,
      instructions: runner.machine.steps,
      fault: fault && describeFault(fault),
      findings,
    },
    seconds,
    isMidLine: endsMidLine && !needsNewLine,
  };
}

function faultOf(outcome: Outcome, { machine }: Runner): Fault | undefined {
  if (outcome.kind !== "interrupted") return "fault" in outcome ? outcome.fault : undefined;
  const message = `interrupted here, after ${plural(machine.steps, "instruction")}`;
  // A sleep may have been the last instruction.
  return faultAt(machine, machine.code.fetch(machine.pc) ? machine.pc : machine.pc - 4, {
    code: "interrupted",
    message,
  });
}
