// The commands, given an executable or C.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { launch, mipsRun, needs, ROOT, scratch } from "../support/command.js";
import { HELLO } from "./support.js";

const GCC = "mipsel-linux-gnu-gcc";

describe.concurrent("an executable", () => {
  test.for<[string[], number, string]>([
    [["hello.s"], 7, "hello\n"],
    [["debug", "hello.s", "-x", "reload", "-x", "run"], 0, "hello\n"],
    [["analyze", "hello.s"], 7, "Pipeline"],
    [["test", "hello.s", "--inputs", "in", "--expected", "out"], 0, "1 of 1 case passed"],
    [["--check", "hello.s"], 1, "the checks cannot follow an executable"],
    [["half"], 2, "half is a damaged executable"],
  ])("is known by its content in %s", async ([words, expected, text], context) => {
    const files = { "hello.s": HELLO, half: HELLO.subarray(0, 99), "in/1.txt": "", "out/1.txt": "hello\n" };
    const { status, stdout, stderr } = await mipsRun(words, { cwd: scratch(context, files) });
    context
      .expect({ status, shown: stdout + stderr })
      .toEqual({ status: expected, shown: expect.stringContaining(text) });
  });
});

test("tmpfile works when files are kept in memory", async (context) => {
  needs(context, GCC);
  const source = `#include <stdio.h>
    int main(void) { FILE *file = tmpfile(); fputs("*", file); rewind(file); return fgetc(file); }`;
  const cwd = scratch(context, { "a.c": source });
  const { stdout } = await mipsRun(["debug", "a.c", "--file", "given=text", "-x", "run"], { cwd });
  expect(stdout).toContain("ended with status 42");
});

test("without a compiler, C is answered with what to install", async (context) => {
  const cwd = scratch(context, { "a.c": "int main(void) {}" });
  const { status, stderr } = await mipsRun(["a.c"], { cwd, env: { PATH: cwd, MIPS_CC: undefined } });
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /mipsel-linux-gnu-gcc is not installed\n.*apt install gcc-mipsel-linux-gnu libc6-dev-mipsel-cross/,
  );
});

test("MIPS_CC names the compiler and its options, and nothing that it makes is left behind", async (context) => {
  const compiler = `const words = process.argv.slice(2);
    console.error(words.slice(0, -1).join(" "));
    require("fs").copyFileSync("hello", words.at(-1));`;
  const cwd = scratch(context, { "a.c": "", "@b.c": "", "a.h": "", hello: HELLO, "tmp/keep": "" });
  fs.writeFileSync(path.join(cwd, "cc"), `#!${process.execPath}\n${compiler}`, { mode: 0o755 });
  const env = { MIPS_CC: "./cc -O2", TMPDIR: path.join(cwd, "tmp") };
  const result = await mipsRun(["a.c", "@b.c", "a.h"], { cwd, env });
  expect(result).toEqual({ status: 7, stdout: "hello\n", stderr: "-g -static -O2 a.c ./@b.c -lm -o\n" });
  expect(fs.readdirSync(env.TMPDIR)).toEqual(["keep"]);
});

test("Ctrl-C while it compiles ends the command, and leaves nothing behind", async (context) => {
  const cwd = scratch(context, { "a.c": "", "tmp/keep": "" });
  fs.writeFileSync(path.join(cwd, "cc"), "#!/bin/sh\nkill -INT $PPID $$\n", { mode: 0o755 });
  const env = { MIPS_CC: "./cc", TMPDIR: path.join(cwd, "tmp") };
  expect(await mipsRun(["a.c"], { cwd, env })).toEqual({ status: null, stdout: "", stderr: "" });
  expect(fs.readdirSync(env.TMPDIR)).toEqual(["keep"]);
});

test("the compiler's errors are shown", async (context) => {
  needs(context, GCC);
  const { status, stderr } = await mipsRun(["a.c"], {
    cwd: scratch(context, { "a.c": "int main(void) { return x; }" }),
  });
  expect(status).toBe(2);
  expect(stderr).toMatch(/a\.c:1:\d+: error: [^]*could not build a\.c\n$/);
});

test("several C files make one program, and its fault has the chain of calls", async (context) => {
  needs(context, GCC);
  const cwd = scratch(context, {
    "main.c": "int length(char *); int main(void) { return length(0); }",
    "length.c": "#include <string.h>\nint length(char *text) { return strlen(text); }",
  });
  const { status, stderr } = await mipsRun(["main.c", "length.c"], { cwd });
  expect(status).toBe(3);
  expect(stderr).toMatch(/null pointer\n[^]*in `strlen`.*\n.*in `length`.*\n.*in `main`\n {2}hint/);
});

test("stdio, files, malloc, signals and time give what they give under qemu", async (context) => {
  needs(context, GCC, "qemu-mipsel");
  const cwd = scratch(context);
  const source = path.join(ROOT, "test/elf/tour.c");
  execFileSync(GCC, ["-static", "-D_FILE_OFFSET_BITS=64", source, "-lm", "-o", "tour"], { cwd });
  const stdin = "5 -3\n9\n";
  const qemu = launch("qemu-mipsel", ["tour", "word"], { cwd });
  qemu.child.stdin.end(stdin);
  const expected = await qemu.ended;
  expect(expected.status).toBe(42);
  expect(await mipsRun(["tour", "--", "word"], { cwd, stdin })).toEqual(expected);
});
