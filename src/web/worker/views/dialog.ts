import type { Session } from "../../../debugger/session.js";
import { A0, A1, F12, V0 } from "../../../isa/registers.js";
import { readString } from "../../../syscalls/buffers.js";
import { formatReal, realIn } from "../../../syscalls/java-numbers.js";
import { serviceNumbered } from "../../../syscalls/table.js";

export interface Dialog {
  readonly kind: "confirm" | "input" | "message";
  readonly title: string;
  readonly message: string;
}

/** By `$a1`, for a plain message. */
const TITLES: Readonly<Record<number, string>> = { 0: "Error", 1: "Information", 2: "Warning", 3: "Question" };

/** The dialog at which the program is waiting. */
export function dialogOf({ machine, history }: Session): Dialog | undefined {
  if (!history.runner.system.dialogIsOpen) return undefined;
  const { registers } = machine;
  const stringAt = (slot: number): string => machine.decodeText(readString(machine, registers[slot]!));
  const [kind, , type] = serviceNumbered(registers[V0]!)?.name.split("_") ?? [];
  const message = stringAt(A0);
  if (kind === "confirm") return { kind, title: "Question", message };
  if (kind === "input") return { kind, title: "Input", message };
  if (kind !== "message") return undefined;
  if (type === undefined) return { kind, title: TITLES[registers[A1]!] ?? "Message", message };
  const precision = type === "double" ? "double" : "single";
  const value =
    type === "string"
      ? stringAt(A1)
      : type === "int"
        ? registers[A1]!
        : formatReal(realIn(registers, F12, precision), precision);
  return { kind, title: "Information", message: message + value };
}
