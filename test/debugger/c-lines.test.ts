// Debugging in lines of C: from `.loc`, which needs no compiler, and from a real executable.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loadExecutable } from "../../src/runner/executable/load.js";
import { needs, scratch } from "../support/command.js";
import { SUM_C, SUM_S } from "../support/compiled.js";
import { debugging } from "./support.js";

const summing = () => debugging({ "sum.s": SUM_S, "sum.c": SUM_C });
const linesBy = ({ lineAfter }, command: string, count: number) =>
  Array.from({ length: count }, () => lineAfter(command));

test("steps go by lines of C, and come back the same way", () => {
  const debug = summing();
  expect(linesBy(debug, "step", 7)).toEqual([6, 7, 2, 3, 6, 7, 2]);
  expect(linesBy(debug, "reverse-step", 7)).toEqual([7, 6, 3, 2, 7, 6, 5]);
  expect(linesBy(debug, "next", 8)).toEqual([6, 7, 6, 7, 6, 7, 6, 8]);
  expect(linesBy(debug, "reverse-next", 3)).toEqual([6, 7, 6]);
});

test("a breakpoint may name a line of the C, a function, or a line of the assembly", () => {
  expect(summing().lineAfter("break sum.c:7", "run")).toBe(7);
  expect(summing().lineAfter("break 8", "run")).toBe(8);
  expect(summing().last("break square", "run", "backtrace")).toMatch(/square\(.*\) at sum.c:2\n.*main\(\) at sum.c:7/);
  expect(summing().last("break sum.s:21", "run")).toMatch(/=> +7 .*total \+=[^]*compiles to[^]*=> .*addu \$s0/);
});

test("a fault shows the C and the statement, and why follows the C", () => {
  const debug = summing();
  expect(debug.type("run")).toMatch(
    /^sum.c:8:3: error.*\n.*return \*\(int \*\)total;\n.*\n  compiled to sum.s:27\n.*lw/,
  );
  expect(debug.type("why $s0")).toMatch(/sum.c:7 +total \+= square\(i\);/);
});

test("assembly whose C is missing keeps its own lines", () => {
  expect(debugging({ "sum.s": SUM_S }).type("run")).toMatch(/^sum.s:27:/);
});

const SORTING = `#include <stdlib.h>
#include <string.h>
int order(const void *a, const void *b) {
  return *(int *)a - *(int *)b;
}
int main(int argc, char **argv) {
  int v[2] = {2, 1};
  qsort(v, 2, sizeof v[0], order);
  for (volatile int i = 0; i < 3000000; i++) v[1]++;
  return strlen(argv[argc]) + 1;
}
`;

test("in an executable, steps pass over the library, and its faults name the caller", (context) => {
  needs(context, "mipsel-linux-gnu-gcc");
  const cwd = scratch(context);
  fs.writeFileSync(path.join(cwd, "sort.c"), SORTING);
  execFileSync("mipsel-linux-gnu-gcc", ["-g", "-static", "sort.c", "-o", "sort"], { cwd });
  const debuggingWith = (files: Record<string, string>) =>
    debugging(
      loadExecutable("bin/sort", fs.readFileSync(path.join(cwd, "sort")), { read: (name) => files[name] }).program!,
    );

  const debug = debuggingWith({ "bin/sort.c": SORTING });
  // The C library sets the thread pointer on the way, which has no name.
  expect(debug.last("break main", "starti", "continue")).toMatch(/also .*\$lo\n/);
  debug.type("delete");
  expect(debug.lineAfter("start")).toBe(6);
  expect(debug.type("print $sp") + debug.type("print 5000000")).toMatch(/= 0x7fff\w{4}\n.*= 5000000\n/);
  expect(linesBy(debug, "step", 7)).toEqual([7, 8, 3, 4, 5, 9, 10]);
  expect(debug.type("step")).toMatch(
    /^bin\/sort.c:10:3: error.*null pointer\n.*return strlen[^]*in `strlen`, called from bin\/sort.c:10/,
  );
  expect(debug.type("backtrace")).toMatch(/^#0 +strlen.*\n#1 +main\(.*\) at bin\/sort.c:10\n$/);
  expect(debug.type("list")).toMatch(/=> +10 +return strlen/);
  expect(linesBy(debug, "reverse-next", 4)).toEqual([10, 9, 8, 7]);
  expect(linesBy(debug, "next", 2)).toEqual([8, 9]);

  const without = debuggingWith({});
  expect(without.last("break sort.c:4", "run")).toMatch(/order at sort.c:4, step .*\n  compiles to\n/);
  expect(without.type("list")).toContain("cannot find sort.c");
  expect(without.last("delete", "continue")).toMatch(/^sort.c:10:1: error.*\n  in `strlen`/);
});

const JUMPING = `#include <setjmp.h>
#include <stdlib.h>
jmp_buf back; double mean = 2.5;
void fail(int n) {
  if (n == 0) longjmp(back, 1);
  fail(n - 1);
}
void stop(int total) {
  abort();
}
int main(void) {
  if (!setjmp(back))
    fail(3);
  stop(7);
}
`;

test("longjmp is followed, and the library's own names and frames stay out of the way", (context) => {
  needs(context, "mipsel-linux-gnu-gcc");
  const cwd = scratch(context);
  fs.writeFileSync(path.join(cwd, "j.c"), JUMPING);
  execFileSync("mipsel-linux-gnu-gcc", ["-g", "-static", "j.c", "-o", "j"], { cwd });
  const debug = debugging(loadExecutable("j", fs.readFileSync(path.join(cwd, "j")), { read: () => JUMPING }).program!);

  expect(debug.last("stepi 8", "backtrace")).toMatch(/^#0 +__start\(\) at \w+\n$/);
  expect(debug.lineAfter("break 13", "run", "next")).toBe(14);
  expect(debug.last("step", "backtrace")).toMatch(/^#0 +stop.*\n#1 +main.*j.c:14\n.*`longjmp` has ended.*\n$/);
  expect(debug.type("print mean")).toMatch(/the address of 8 bytes.*`print \*\(double \*\)mean`/);
  expect(debug.type("print *(double *)mean")).toContain("= 2.5");
  expect(debug.type("break 9 if mean > 2")).toContain("would not compare its value");
  expect(debug.type("print *(double *)mean > 2")).toContain("= 1");
  // The C library has a `total` of its own.
  expect(debug.type("print total")).toMatch(/no global variable or function `total`[^]*Local variables/);
  expect(debug.type("continue")).toMatch(
    /\^\n  in `abort`, called from .*j.c:9\n  in `stop`.*j.c:14\n  in `main`\n  hint/,
  );
});

test("a call of compiled code passes whole numbers and reals as C does", (context) => {
  needs(context, "mipsel-linux-gnu-gcc");
  const cwd = scratch(context);
  const source = `int after(int n, double d, int m) { return n * d + m; }
    int before(float f, int n, double d) { return f * n + d; }
    int main(void) { return 0; }`;
  fs.writeFileSync(path.join(cwd, "mix.c"), source);
  execFileSync("mipsel-linux-gnu-gcc", ["-g", "-static", "mix.c", "-o", "mix"], { cwd });
  const { last } = debugging(
    loadExecutable("mix", fs.readFileSync(path.join(cwd, "mix")), { read: () => source }).program!,
  );
  expect(last("start", "call after(4, 1.5, 100)")).toContain("= 106\n");
  expect(last("call before(2.5, 4, 20.0)")).toContain("= 30\n");
});
