// Drives the debugger in this process, as a terminal or a page would.
import { DebugConsole, PROMPT } from "../../src/console/console.js";
import { Session } from "../../src/debugger/session.js";
import { NO_COLOUR } from "../../src/report/text.js";
import { Interruption } from "../../src/runner/work.js";
import { build, NO_HOST, programOf } from "../support/programs.js";

export function debugging(
  source: string | Record<string, string>,
  { input = [] as string[], frontEnd = {}, ...options } = {},
) {
  const files = typeof source === "string" ? { "prog.asm": source } : source;
  const screen = { isTerminal: () => false };
  const reassemble = () => build(files, options);
  const session = new Session(programOf(files, options), {
    host: NO_HOST,
    seed: 1n,
    screen,
    reassemble,
    ...options,
  });
  const debugConsole = new DebugConsole(session, NO_COLOUR, frontEnd);
  const sleeps: number[] = [];

  /** Returns all that is printed. Ctrl-C comes after `patience` turns. */
  function type(line: string, patience = Infinity) {
    const work = debugConsole.execute(line);
    let turns = 0;
    for (
      let next = work.next();
      !next.done;
      next = ++turns === patience ? work.throw(new Interruption()) : work.next()
    ) {
      if (next.value.kind === "sleep") sleeps.push(next.value.milliseconds);
      if (next.value.kind === "needsInput") session.feed(input.length > 0 ? Buffer.from(input.shift()!) : "end");
    }
    return Buffer.concat(debugConsole.screen.take().map(({ bytes }) => bytes)).toString();
  }

  /** Runs commands, and returns what the last printed. */
  const last = (...lines: string[]) => lines.map((line) => type(line)).at(-1)!;
  return {
    session,
    files,
    sleeps,
    layout: debugConsole.layout,
    type,
    last,
    complete: (line: string) => debugConsole.complete(line),
    transcript: (...lines: string[]) => lines.map((line) => `${(PROMPT + line).trimEnd()}\n${type(line)}`).join(""),
    /** Runs commands, and returns the line that the run stands at. */
    lineAfter: (...lines: string[]) => (last(...lines), session.map.lineAt(session.machine.pc)?.line),
    value: (expression: string) => session.evaluate(expression),
  };
}

export const FACTORIAL = `.eqv N 3
.macro print(%register)
        move  $a0, %register
        li    $v0, 1
        syscall
.end_macro
.data
table:  .word 0:4
name:   .asciiz "n!\\n"
half:   .double 0.5
.text
main:   li    $s0, 0
loop:   move  $a0, $s0
        jal   fact
        sll   $t0, $s0, 2
        sw    $v0, table($t0)
        print($v0)
        addi  $s0, $s0, 1
        ble   $s0, N, loop
        l.d   $f2, half
        li    $v0, 10
        syscall

fact:   li    $v0, 1
        beqz  $a0, done
        subu  $sp, $sp, 8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        addi  $a0, $a0, -1
        jal   fact
        lw    $t0, 0($sp)
        mul   $v0, $v0, $t0
        lw    $ra, 4($sp)
        addi  $sp, $sp, 8
done:   jr    $ra
`;
