import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { launch, needs } from "../../support/command.js";
import { Editor } from "./client.js";

const SUM = `.data
total: .word 0
items: .word 3, 1, 4
name: .asciiz "héllo"
half: .double 0.5
.text
main: li $s0, 0
loop: sll $t0, $s0, 2
  lw $a0, items($t0)
  jal add_to
  addi $s0, $s0, 1
  blt $s0, 3, loop
  lw $a0, total
  li $v0, 1
  syscall
  li $a0, 7
  li $v0, 17
  syscall
add_to: addi $sp, $sp, -4
  sw $ra, 0($sp)
  lw $t1, total
  add $t1, $t1, $a0
  sw $t1, total
  addi $sp, $sp, 4
  jr $ra
`;

const DOUBLE = `main: li $v0, 5
  syscall
  add $a0, $v0, $v0
  li $v0, 1
  syscall
  li $v0, 12
  syscall
  move $a0, $v0
  li $v0, 17
  syscall
`;

const FOREVER = "main: addi $t0, $t0, 1\n  addi $t1, $t1, 2\n  j main\n";

describe("the debug adapter", () => {
  test("steps both ways, and shows the calls", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    await editor.load({ stopOnEntry: true });
    expect(await editor.move("configurationDone")).toBe("entry 7");
    expect(await editor.move("stepOut")).toBe("step 7");
    expect(editor.printed.important).toContain("not called by another");
    await editor.move("next");
    expect(await editor.move("next")).toBe("step 9");
    expect(await editor.move("next", { granularity: "instruction" })).toBe("step 9");
    expect(await editor.move("next")).toBe("step 10");
    expect(await editor.move("next")).toBe("step 11");
    expect(await editor.move("stepBack")).toBe("step 10");
    expect(await editor.value("total")).toBe("0");
    expect(await editor.move("stepIn")).toBe("step 19");
    await editor.mark([{ line: 22 }]);
    expect(await editor.move("continue")).toBe("breakpoint 22");
    expect(await editor.frames()).toMatchObject([
      { name: "add_to(3)", source: { path: path.join(editor.folder, "main.asm") } },
      { name: "main()", line: 10 },
    ]);
    expect((await editor.scope("Arguments")).values).toEqual({ $a0: "3" });
    expect((await editor.scope("Stack")).values).toEqual({ "0($sp) saved $ra": expect.stringContaining("<loop+") });
    expect(await editor.move("stepOut")).toBe("step 11");
    expect(await editor.move("reverseContinue")).toBe("breakpoint 22");
    expect(await editor.move("reverseContinue")).toBe("step 7");
    await editor.mark([]);
    expect(await editor.until("exited", "continue")).toEqual({ exitCode: 7 });
    expect(editor.printed.stdout).toBe("8");
    await editor.ask("disconnect");
    expect(await editor.adapter.ended).toMatchObject({ status: 0, stderr: "" });
  });

  test("has every kind of breakpoint", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    await editor.load();
    const marks = [
      { line: 1, logMessage: "begun" },
      { line: 22, logMessage: "adding {$a0} to {total} {/x 255} {nothing}" },
      { line: 11, condition: "$s0 == 1" },
      { line: 12, hitCondition: "3" },
    ];
    const wrong = [{ line: 99 }, { line: 8, condition: "$t0 ==" }, { line: 9, hitCondition: "odd" }];
    const made = await editor.mark([...marks, ...wrong]);
    expect(made.map((each) => each.verified && each.line)).toEqual([7, 22, 11, 12, false, false, false]);
    expect(await editor.mark([{ line: 1 }], "other.asm")).toEqual([
      { verified: false, message: "other.asm is not part of the program" },
    ]);
    expect(await editor.move("configurationDone")).toBe("breakpoint 11");
    expect(await editor.value("$s0")).toBe("1");
    // Sending the list again keeps the counts.
    await editor.mark(marks);
    expect(await editor.move("continue")).toBe("breakpoint 12");
    expect(await editor.value("$s0")).toBe("3");
    await editor.mark(marks.slice(0, 2));
    expect(await editor.move("reverseContinue")).toBe("step 7");

    const { variablesReference } = await editor.scope("Data");
    const { dataId } = await editor.ask("dataBreakpointInfo", { variablesReference, name: "total" });
    expect(await editor.ask("dataBreakpointInfo", { variablesReference, name: "items" })).toMatchObject({
      dataId: null,
    });
    await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId, accessType: "read" }] });
    expect(await editor.move("continue")).toBe("data breakpoint 22");
    await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId }] });
    expect(await editor.move("continue")).toBe("data breakpoint 24");
    expect(editor.printed.console).toContain("total goes from 0 to 3");
    await editor.ask("setDataBreakpoints", { breakpoints: [] });
    await editor.ask("setFunctionBreakpoints", { breakpoints: [{ name: "add_to" }] });
    expect(await editor.move("continue")).toBe("breakpoint 19");
    const [{ instructionPointerReference: instructionReference }] = await editor.frames();
    await editor.ask("setInstructionBreakpoints", { breakpoints: [{ instructionReference, offset: 4 }] });
    expect(await editor.move("continue")).toBe("breakpoint 20");
    expect(editor.printed.console.match(/^begun|^adding[^<]*<./gm)?.map((line) => line.split(" <")[0])).toEqual([
      "begun",
      "adding 3 to 0 0xff",
      "adding 1 to 3 0xff",
      "adding 4 to 4 0xff",
      // The run went back to its start, and forwards again.
      "adding 3 to 0 0xff",
    ]);
  });

  test("shows and sets registers, data and memory", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    await editor.load({ stopOnEntry: true });
    await editor.move("configurationDone");
    const data = await editor.scope("Data");
    expect(data.values).toEqual({ total: "0", items: "[3, 1, 4]", name: '"héllo"', half: "0.5" });
    const items = await editor.open(data.variables[1].variablesReference, { start: 1, count: 5 });
    expect(items.values).toEqual({ "[1]": "1", "[2]": "4" });
    const set = ({ variablesReference }, name, value) => editor.ask("setVariable", { variablesReference, name, value });
    expect(await set(items, "[2]", "40")).toEqual({ value: "40" });
    expect(await set(data, "half", "2.25")).toEqual({ value: "2.25" });
    const registers = await editor.scope("Registers");
    expect(await set(registers, "$t5", "items")).toEqual({ value: "0x10010004 <items>" });
    await expect(set(registers, "$zero", "1")).rejects.toThrow("$zero is always 0");
    expect(await editor.ask("setExpression", { expression: "total", value: "100" })).toEqual({ value: "100" });
    expect(await editor.value("items:", "hover")).toBe("[3, 1, 40]");
    expect(await editor.value("/x 4($t5) + 15")).toBe("0x10");
    const formatted = ["/x total", "/x items", "/u name", "/s name", "/a total", "/f half"];
    expect(await Promise.all(formatted.map((each) => editor.value(each)))).toEqual([
      "0x64",
      "[0x3, 0x1, 0x28]",
      "[104, 195, 169, 108, 108, 111, 0]",
      '"héllo"',
      "0x10010000 <total>",
      "2.25",
    ]);
    expect(await editor.value("/x *items@2")).toBe("{0x3, 0x1}");
    await expect(editor.value("add_to(4)")).rejects.toThrow("Use `call`");
    await expect(editor.value("totl")).rejects.toThrow("total");

    const { memoryReference } = data.variables[1];
    await editor.ask("writeMemory", { memoryReference, offset: 1, data: "AQ==" });
    expect(await editor.ask("readMemory", { memoryReference, count: 3 })).toMatchObject({ data: "AwEA" });
    expect(await editor.ask("readMemory", { memoryReference: "0x0", count: 8 })).toMatchObject({ unreadableBytes: 8 });
    await expect(editor.ask("writeMemory", { memoryReference: "0x0", data: "AQ==" })).rejects.toThrow("cannot be set");
    const wrapped = { memoryReference, offset: 2 ** 32, data: "AQ==" };
    await expect(editor.ask("writeMemory", wrapped)).rejects.toThrow("32-bit");
    const around = { memoryReference: "0x00400000", instructionOffset: -1, instructionCount: 2 };
    expect((await editor.ask("disassemble", around)).instructions).toMatchObject([
      { address: "0x003ffffc", presentationHint: "invalid" },
      { address: "0x00400000", instruction: expect.stringMatching(/^addiu +\$s0/), symbol: "main", line: 7 },
    ]);
    const { variablesReference } = registers;
    expect(await editor.move("setVariable", { variablesReference, name: "$pc", value: "loop" })).toBe("goto 8");
    await expect(editor.open(variablesReference)).rejects.toThrow("earlier stop");
    await editor.until("terminated", "continue");
    expect(editor.printed.stdout).toBe("400");
  });

  test("takes commands, and tells the editor what they did", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    const command = (expression) => ({ expression, context: "repl" });
    await editor.load({ stopOnEntry: true });
    await editor.move("configurationDone");
    const added = await editor.until("breakpoint", "evaluate", command("break 13"));
    expect(added).toMatchObject({ reason: "new", breakpoint: { line: 13 } });
    expect(await editor.move("evaluate", command("continue"))).toBe("breakpoint 13");
    expect(await editor.value("why total", "repl")).toContain("main.asm:23");
    expect(await editor.value("grid items 1 3", "repl")).toMatch(/0: 3 +1 +4/);
    await editor.until("invalidated", "evaluate", command("set total = 9"));
    expect(await editor.until("breakpoint", "evaluate", command("delete"))).toMatchObject({ reason: "removed" });
    await expect(editor.value("stpe", "repl")).rejects.toThrow("step");
    expect((await editor.ask("completions", { text: "p ite", column: 6 })).targets).toEqual([
      { label: "items", length: 3 },
    ]);
    await editor.mark([{ line: 12, hitCondition: ">1" }]);
    expect(await editor.move("evaluate", command("run"))).toBe("breakpoint 12");
    expect(await editor.value("$s0")).toBe("2");
    await editor.until("terminated", "evaluate", command("quit"));
  });

  test("takes gdb's habits", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    const command = async (expression, frameId = 1) =>
      (await editor.ask("evaluate", { expression, context: "repl", frameId })).result;
    await editor.load({ stopOnEntry: true });
    await editor.mark([{ line: 22 }]);
    await editor.move("configurationDone");
    await expect(command("layout")).rejects.toThrow("needs a terminal");
    expect(await editor.move("evaluate", { expression: "call add_to(5)", context: "repl" })).toBe("breakpoint 22");
    expect(await editor.move("continue")).toBe("step 7");
    expect(editor.printed.console).toContain("Your call has returned");

    const announced = vi.fn<() => void>();
    editor.on("breakpoint", announced);
    await command('commands 1\r\n  print $a0\nend\n\ndprintf 10, "item %d\\n", $s0');
    expect(await command("continue")).toMatch(/^item 0\n.*\$a0 = 3$/s);
    expect(announced).not.toHaveBeenCalled();
    await expect(command("stpe\ncontinue")).rejects.toThrow("step");

    await command("up");
    expect(await command("frame")).toMatch(/^#1/);
    await command("down", 2);
    expect(await command("frame", 2)).toMatch(/^#0/);
    expect(await editor.move("evaluate", { expression: "return", context: "repl" })).toBe("step 11");
    expect(await editor.move("evaluate", { expression: "jump 8", context: "repl" })).toBe("breakpoint 22");
  });

  test("runs again with other arguments and input, from a file of commands", async (context) => {
    const editor = new Editor(context, {
      "main.asm": DOUBLE,
      "first.txt": "1\n",
      "second.txt": "21\n",
      "again.gdb": "start a b < second.txt\nprint $a0\ncontinue\n",
    });
    await editor.load({ stdin: "first.txt" });
    await editor.mark([{ line: 6 }]);
    await editor.move("configurationDone");
    await expect(editor.value("run < none.txt", "repl")).rejects.toThrow("no such file");
    expect(await editor.value("source again.gdb", "repl")).toContain("$a0 = 2");
    expect(editor.printed.stdout).toBe("242");
    await editor.value("run c", "repl");
    expect(editor.printed.stdout).toBe("2422");
  });

  test("the calls say where the kernel or the person has broken in", async (context) => {
    const handler = ".ktext 0x80000180\n  eret\n";
    const editor = new Editor(context, {
      "main.asm": `${handler}.data\nx: .word 1\n.text\nmain: nop\nf: teq $a0, $a0\n`,
    });
    await editor.load({ stopOnEntry: true });
    await editor.mark([{ line: 2 }]);
    await editor.move("configurationDone");
    await editor.value("call f(x)", "repl");
    expect((await editor.frames()).map(({ name }) => name)).toEqual(["f(x), in the kernel", "main(), at your call"]);
  });

  test("stops at both reads and writes", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    await editor.load();
    const { dataId, accessTypes } = await editor.ask("dataBreakpointInfo", { name: "total" });
    expect(accessTypes).toContain("readWrite");
    await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId, accessType: "readWrite" }] });
    expect(await editor.move("configurationDone")).toBe("data breakpoint 22");
    expect(await editor.move("continue")).toBe("data breakpoint 24");
  });

  test("a log message keeps its count and stays one, whatever the console does", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    await editor.load({ stopOnEntry: true });
    const [{ id }] = await editor.mark([{ line: 11, logMessage: "at {$s0}", hitCondition: "2" }, { line: 13 }]);
    await editor.move("configurationDone");
    await editor.value(`condition ${id} $s0 >= 0`, "repl");
    expect(await editor.move("continue")).toBe("breakpoint 13");
    await editor.value("reload", "repl");
    expect(await editor.value("continue", "repl")).toMatch(/^at 1\nat 2\n/);
    expect(editor.printed.console).toBe("at 1\nat 2\n");
  });

  test("pauses a long run, and heeds a breakpoint that is set during it", async (context) => {
    const editor = new Editor(context, { "main.asm": FOREVER });
    await editor.load();
    await editor.ask("configurationDone");
    await expect(editor.ask("next")).rejects.toThrow("is running");
    expect(await editor.move("pause")).toMatch(/^pause/);
    const continued = editor.waitForEvent("continued");
    const answer = editor.value("continue", "repl");
    await continued;
    expect(await editor.move("pause")).toMatch(/^pause/);
    expect(await answer).toContain("Interrupted");
    await editor.ask("continue");
    const source = { path: path.join(editor.folder, "main.asm") };
    expect(await editor.move("setBreakpoints", { source, breakpoints: [{ line: 2 }] })).toBe("breakpoint 2");
  });

  test("stops at findings and faults", async (context) => {
    const editor = new Editor(context, {
      "main.asm": "main: li $v0, 1\n  move $a0, $t3\n  syscall\n  lw $t0, 0($zero)\n",
    });
    await editor.load({ check: true });
    expect(await editor.move("configurationDone")).toMatch(/^exception/);
    expect(await editor.ask("exceptionInfo")).toMatchObject({ description: expect.stringContaining("$t3") });
    expect(await editor.move("continue")).toBe("exception 4");
    expect(await editor.ask("exceptionInfo")).toMatchObject({ breakMode: "unhandled" });
    expect(await editor.move("stepBack")).toBe("step 3");
    await editor.move("continue");
    expect(await editor.until("exited", "continue")).toEqual({ exitCode: 3 });
  });

  test("runs a folder without debugging, with settings, arguments and a file for input", async (context) => {
    const editor = new Editor(context, {
      "main.asm": ".globl main\nmain: move $s0, $a0\n  li $v0, 5\n  syscall\n  add $a0, $v0, $s0\n  j show\n",
      "show.asm": ".eqv N 1\n.globl show\nshow: addi $a0, $a0, N\n  li $v0, 1\n  syscall\n  lw $t0, 0($zero)\n",
      "in.txt": "20\n",
    });
    await editor.load({
      program: editor.folder,
      noDebug: true,
      args: ["a", "b"],
      stdin: "in.txt",
      defines: { N: 100 },
    });
    await editor.mark([{ line: 3 }]);
    expect(await editor.until("exited", "configurationDone")).toEqual({ exitCode: 3 });
    expect(editor.printed).toMatchObject({ stdout: "122", stderr: expect.stringContaining("show.asm:6") });
  });

  test("takes input in the debug console when it gets no terminal", async (context) => {
    const editor = new Editor(context, { "main.asm": DOUBLE });
    const loaded = editor.load({}, { supportsRunInTerminalRequest: true });
    const { seq } = await editor.terminalRequest();
    editor.sendRaw({ type: "response", request_seq: seq, success: false, message: "none here" });
    await loaded;
    expect(editor.printed.console).toContain("none here");
    await editor.ask("configurationDone");
    expect(await editor.move("pause")).toBe("pause 2");
    await editor.ask("continue");
    await editor.value("21", "repl");
    expect(await editor.until("exited", "evaluate", { expression: "A", context: "repl" })).toEqual({ exitCode: 65 });
    expect(editor.printed.stdout).toBe("42");
  });

  test("gives the program a real terminal", async (context) => {
    needs(context, "script");
    const editor = new Editor(context, { "main.asm": DOUBLE });
    const loaded = editor.load({}, { supportsRunInTerminalRequest: true });
    const { seq, arguments: request } = await editor.terminalRequest();
    expect(request.env).toEqual({ ELECTRON_RUN_AS_NODE: "1" });
    const line = `exec ${request.args.map((word) => `'${word}'`).join(" ")}`;
    const terminal = launch("script", ["-qefc", line, "/dev/null"]);
    context.onTestFinished(() => void terminal.child.kill());
    editor.sendRaw({ type: "response", request_seq: seq, success: true, body: {} });
    await loaded;
    await expect.poll(() => fs.existsSync(path.dirname(request.args.at(-1)!)), { timeout: 30_000 }).toBe(false);
    const reading = editor.waitForEvent("mips/reading");
    await editor.ask("configurationDone");
    await reading;
    const paused = editor.waitForEvent("stopped");
    terminal.child.stdin.write("\x03");
    expect((await paused).body.reason).toBe("pause");
    await editor.ask("continue");
    terminal.child.stdin.write("21\r");
    await terminal.shown("42");
    // A key needs no Enter.
    const exited = editor.waitForEvent("exited");
    terminal.child.stdin.write("A");
    expect((await exited).body).toEqual({ exitCode: 65 });
    expect(await terminal.ended).toMatchObject({ status: 0, stdout: expect.stringContaining("21\r\n42A") });
    expect((await terminal.ended).stdout.indexOf("\x1b[H\x1b[2J")).toBe(0);
  });

  test("a question in the console is not taken for a run", async (context) => {
    const editor = new Editor(context, { "main.asm": SUM });
    await editor.load();
    await editor.mark([{ line: 11 }]);
    await editor.move("configurationDone");
    const stopped = vi.fn<() => void>();
    editor.on("stopped", stopped);
    expect(await editor.value("why $t1", "repl")).toContain("add $t1, $t1, $a0");
    await editor.frames();
    expect(stopped).not.toHaveBeenCalled();
  });

  test("debugs C by its lines", async (context) => {
    needs(context, "mipsel-linux-gnu-gcc");
    const editor = new Editor(context, {
      "main.c":
        "int count = 4; short small = -2; double mean = 1.5;\nint main(void) {\n  count++;\n  return count;\n}\n",
      "bad.c": "int main(void) { return missing; }\n",
    });
    await expect(editor.load({ program: "bad.c", cwd: editor.folder })).rejects.toThrow("could not build");
    expect(editor.printed.stderr).toContain("missing");
    await editor.ask("launch", { program: "main.c", cwd: editor.folder, stopOnEntry: true });
    await editor.mark([{ line: 4 }], "main.c");
    expect(await editor.move("configurationDone")).toMatch(/^entry [23]/);
    expect(await editor.move("continue")).toBe("breakpoint 4");
    expect((await editor.scope("Data")).values).toMatchObject({
      count: "5",
      small: "-2",
      mean: "8 bytes of unknown type",
    });
  });

  test("ends at a message that is too long", async (context) => {
    const editor = new Editor(context, {});
    editor.sendRaw(" ".repeat(5 << 20));
    expect((await editor.adapter.ended).stderr).toContain("over 4 MiB");
  });

  test("outlives malformed and out-of-order messages, and wrong launches", async (context) => {
    const editor = new Editor(context, { "main.asm": FOREVER, "bad.asm": "main: ad $t0, $t0, $t0\n" });
    const refuses = (command, args, message) => expect(editor.ask(command, args)).rejects.toThrow(message);
    const program = path.join(editor.folder, "main.asm");
    for (const text of ["{not json", "null", "[]", '{"type":"request"}', '{"type":"response","request_seq":9}'])
      editor.sendRaw(text);
    await refuses("launch", { program }, "`initialize` must come first");
    await refuses("continue", {}, "no program has been launched");
    await refuses("initialize", { pathFormat: "uri" }, '"pathFormat" is not valid');
    await editor.ask("initialize", { linesStartAt1: false });
    await refuses("initialize", {}, "only once");
    await refuses("constructor", {}, "does not take");
    await refuses("launch", {}, '"program" is missing');
    await refuses("launch", { program: `${program}x` }, "no such file");
    await refuses("launch", { program: path.join(editor.folder, "bad.asm") }, /bad\.asm:1:7: error.*add/s);
    await refuses("launch", { program, args: "a b" }, '"args" is not valid');
    await refuses("launch", { program, isa: "z80" }, "r2000");
    await refuses("launch", { program, delaySlots: "yes" }, "true or false");
    await refuses("launch", { program, stdin: "-" }, "no such file");
    await refuses("launch", { program, cwd: program }, "no such folder");
    // A client need not wait for one answer before it asks again.
    const [, [mark]] = await Promise.all([editor.ask("launch", { program }), editor.mark([{ line: 0 }])]);
    expect(mark).toMatchObject({ verified: true, line: 0 });
    await refuses("launch", { program }, "already been launched");
    await refuses("next", {}, "not started");
    await refuses("setBreakpoints", { source: { path: program }, breakpoints: [{ line: "1" }] }, "breakpoints.0.line");
    expect(await editor.move("configurationDone")).toBe("breakpoint 0");
    await refuses("configurationDone", {}, "already started");
    await refuses("scopes", { frameId: 5 }, "no frame");
    await refuses("readMemory", { memoryReference: "here", count: 1 }, "not valid");
    await refuses("disassemble", { memoryReference: "0x0", instructionCount: 1e9 }, "at most");
    await editor.mark([]);
    await editor.ask("continue");
    editor.adapter.child.stdin.end();
    expect((await editor.adapter.ended).status).toBe(0);
  });
});
