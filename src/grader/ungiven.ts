// Finds that a routine failed because it counts on a register that it was not given, by trying other values there.
import type { Finding } from "../checks/findings.js";
import { FLOAT, HI, looseRegisterSlot, registerName, V0 } from "../isa/registers.js";
import { listOf } from "../program/diagnostic.js";
import { outsideMacros, placeOf } from "../program/source.js";
import { CALLERS_REGISTERS, CALLERS_VALUE, orderOf, type Call } from "../runner/call.js";
import { Attempt } from "./attempt.js";
import { argumentName, registerOf } from "./comparison.js";
import { Failure } from "./failure.js";
import { isSuiteMistake } from "./suite-code.js";
import type { Case } from "./suite.js";

const MOST_STEPS = 200_000;
/** As the high word of a double, or as a float, it is an ordinary number. */
const SOME_REAL = 0x4010_0000;

type Leftovers = Attempt["leftovers"];

/**
 * Gives what rewords the failure. `checked` has just run the failing input, with these findings, and `retry` runs that
 * input in another attempt.
 */
export function blameUngiven(
  checked: Attempt,
  verdict: Failure["verdict"],
  findings: readonly Finding[],
  retry: (attempt: Attempt) => unknown,
): (failure: Failure) => Failure {
  const { call, context, trial } = checked;
  if (!call || !trial || verdict === "check" || verdict === "timeout") return (failure) => failure;
  const given = new Set([...call.registers.map(([slot]) => slot), ...call.args.map((_, i) => slotOf(call, i))]);
  const uses = findings.filter(
    ({ code, slot }) => (code === "uninitialized" || code === "callers-value") && slot! < HI && !given.has(slot),
  );
  // Without a finding, a fault that depends on a register is more likely a muddled stack.
  const others = verdict === "wrong" ? CALLERS_REGISTERS.filter((slot) => !given.has(slot)) : [];
  const suspects = [...new Set([...uses.map(({ slot }) => slot!), ...others])];

  const maxSteps = Math.min(context.case.maxSteps ?? Infinity, 10 * trial.machine.steps + MOST_STEPS);
  const each = { ...context.case, conventions: false, check: false, maxSteps };
  const outcomeWith = (slots: readonly number[]): string | undefined => {
    const attempt = new Attempt({ ...context, case: each, deadline: Infinity }, checked.seed, undefined);
    attempt.leftovers = slots.flatMap(otherValuesFor);
    try {
      const outcome = retry(attempt);
      return outcome instanceof Failure ? `${outcome.summary} ${trial.machine.steps}` : undefined;
    } catch (thrown) {
      if (isSuiteMistake(thrown)) return undefined;
      throw thrown;
    }
  };
  const usual = suspects.length > 0 ? outcomeWith([]) : undefined;
  const isSetAtEnd = trial.machine.registers[V0] !== CALLERS_VALUE + V0;
  const depends = usual !== undefined && outcomeWith(suspects) !== usual && outcomeWith([]) === usual;
  const slot = depends ? suspects.find((one) => outcomeWith([one]) !== usual) : undefined;
  if (slot === undefined) return (failure) => failure;

  const use = uses.find((finding) => finding.slot === slot);
  const name = registerName(slot);
  const where = use?.span ? ` at ${placeOf(outsideMacros(use.span))}` : "";
  return ({ summary, details, facts: { shows } }) => {
    if (!use && slot === V0 && !isSetAtEnd)
      return new Failure("wrong", `never sets $v0, so it ${summary}`, details, { shows });
    const cause = `counts on ${name}${where}, which it was not given`;
    const advice = `${whatIsGiven(call, each)} ${name} holds whatever the caller left there.\n`;
    if (verdict === "fault") return new Failure(verdict, cause, () => advice, { ungiven: name });
    return new Failure(verdict, `${cause}, and ${summary}`, () => advice + details(), { ungiven: name, shows });
  };
}

const slotOf = (call: Call, index: number): number | undefined => looseRegisterSlot(registerOf(call, index) ?? "");

/** In MARS a register starts at 0, which is what the routine most likely counts on. Those for reals do here too. */
const otherValuesFor = (slot: number): Leftovers =>
  slot < FLOAT ? [[slot, 0]] : [slot, slot | 1].map((each) => [each, SOME_REAL]);

function whatIsGiven(call: Call, each: Case): string {
  const args = orderOf(call).map((i) => {
    const [name, register] = [argumentName(each, i, call), registerOf(call, i)];
    return name === register ? name : `${name} ${register ? `in ${register}` : "on the stack"}`;
  });
  const all = [...args, ...call.registers.map(([slot]) => registerName(slot))];
  return all.length === 0 ? "It is given no arguments." : `It is given only ${listOf(all, "and")}.`;
}
