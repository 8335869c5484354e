// Does a bundle's work, words what goes wrong, and ends the process.
import { Complaint } from "../program/complaint.js";
import { inert } from "../report/text.js";
import { reasonOf } from "./files/disk.js";
import { STATUS, takeFailures } from "./status.js";
import { write, writeDiagnostic } from "./terminal/streams.js";

function asComplaint(error: unknown): Complaint {
  if (error instanceof Complaint) return error;
  // What the system refuses is no bug of ours, even where nothing was ready for it.
  if (error instanceof Error && "syscall" in error)
    return new Complaint(`cannot use ${"path" in error ? String(error.path) : "a file"}: ${reasonOf(error)}`);
  const hint = "This is a bug in mips-run, not in your program. Please report it, with the program.";
  return new Complaint(`internal error: ${String(error)}`, hint);
}

async function complain(thrown: unknown): Promise<void> {
  const { message, hint } = asComplaint(thrown);
  // What formats it is loaded late, and is gone if mips-run has been moved or upgraded during the run.
  await writeDiagnostic({ severity: "error", code: "usage", message, hint }).catch(() =>
    write("stderr", `mips-run: error: ${inert(message)}\n`),
  );
  process.exitCode = STATUS.usage;
}

export function start(main: (words: readonly string[]) => Promise<void>): void {
  void main(process.argv.slice(2))
    .catch(complain)
    .then(async () => {
      for (const failure of takeFailures()) await complain(failure);
      // Every write has been awaited. Left to end by itself, Node would first finish optimising code that has already run.
      process.exit();
    });
}
