// Which service a `syscall` asks for. `flow/` works it out from the machine code, however $v0 was set.
import { assemble, type Reading } from "../assembler/assemble.js";
import { spelling, type Token } from "../assembler/syntax/token.js";
import { FlowGraph } from "../flow/graph.js";
import { Decoded } from "../isa/decode.js";
import { effectsOf } from "../isa/effects.js";
import { looseRegisterSlot, V0 } from "../isa/registers.js";
import { contains } from "../program/layout.js";
import { forEachInstruction, statementAt, type Program } from "../program/program.js";
import { outsideMacros, trailOf, type SourceFile, type Span } from "../program/source.js";
import { serviceNumbered } from "../syscalls/table.js";

const MOST_TRUSTED = 50;

export interface ServiceCall {
  readonly statement: Span;
  readonly service: number;
}

/** The `syscall` statements of a file whose service is always the same, in every call of a macro too. */
export function servicesIn(file: SourceFile, { draft, diagnostics }: Reading, only?: Token): ServiceCall[] {
  const written = new Map<number, { statement: Span; addresses: number[] }>();
  forEachInstruction(draft, (address, word, statement) => {
    if (statement?.origin.file !== file || (only && only.start !== statement.start)) return;
    if (!effectsOf(new Decoded(word, address)).isSyscall) return;
    if (!written.has(statement.start)) written.set(statement.start, { statement, addresses: [] });
    written.get(statement.start)!.addresses.push(address);
  });
  if (written.size === 0) return [];

  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const broken = errors.flatMap(({ span }) => (span ? [span, ...trailOf(span).map((step) => step.span)] : []));
  const whole = errors.length === 0 ? new FlowGraph(draft, serviceNumbered) : undefined;
  return [...written.values()].flatMap(({ statement, addresses }) => {
    const [service, ...others] = addresses.map((address) =>
      (whole ?? new FlowGraph(trustedPart(draft, address, broken), serviceNumbered)).serviceAt(address),
    );
    return service !== undefined && others.every((each) => each === service) ? { statement, service } : [];
  });
}

/** A broken line may have been meant to set $v0, or to jump to any label. So only the code since either counts. */
function trustedPart(draft: Program, last: number, broken: readonly Span[]): Program {
  const followsOn = (address: number): boolean => {
    const [above, here] = [address - 4, address]
      .map((at) => statementAt(draft, at))
      .map((span) => span && outsideMacros(span));
    if (!above || above.origin !== here?.origin || draft.labels.some((label) => label.address === address))
      return false;
    return !broken.some(({ origin, start }) => origin === here.origin && start >= above.start && start < here.end);
  };
  let first = last;
  while (last - first < 4 * MOST_TRUSTED && followsOn(first)) first -= 4;
  const name = contains(draft.layout.kernelText, last) ? "kernelText" : "text";
  const words = draft[name].words.subarray((first - draft[name].start) / 4, (last - draft[name].start) / 4 + 1);
  return { ...draft, [name]: { start: first, words, isInstruction: new Uint8Array(words.length).fill(1), lines: [] } };
}

/** Whether a number after these tokens would choose a service, as after `li $v0,` and `addi $v0, $zero,`. */
export function awaitsService(statement: readonly Token[]): boolean {
  if (looseRegisterSlot(statement[1]?.text ?? "") !== V0) return false;
  const content = `${spelling(statement)} 10\nsyscall`;
  const { program } = assemble([{ path: "", content }]);
  if (!program) return false;
  const { start, words } = program.text;
  return new FlowGraph(program, serviceNumbered).serviceAt(start + words.byteLength - 4) === 10;
}
