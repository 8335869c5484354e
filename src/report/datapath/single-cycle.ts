// The single-cycle datapath, with one instruction's way through it. Instructions and data run from left to right, with
// the choice of the next PC along the top, and the value to write coming back along the bottom.
import { hex } from "../../isa/hex.js";
import type { Passage } from "../../models/datapath/passage.js";
import { route, Sketch, type Figure, type FigurePoint } from "./figure.js";
import {
  registerLabel,
  remarksOn,
  resultLabel,
  secondInput,
  shown,
  shownAddress,
  signalOf,
  writeLabel,
} from "./labels.js";
import { PARTS } from "./parts.js";

const CONTROL_GRID = [
  ["RegDst", "ALUSrc", "MemtoReg"],
  ["RegWrite", "MemRead", "MemWrite"],
  ["Branch", "Jump", "ALUOp"],
] as const;

/** From the instruction memory, along the bus of fields to that height, and on from there. */
const field = (y: number, ...ends: number[]): FigurePoint[] => route(280, 372, 305, y, ...ends);
const fromIncrement = (...ends: number[]): FigurePoint[] => route(245, 110, ...ends);
const fromFirstPort = (...ends: number[]): FigurePoint[] => route(665, 322, ...ends);

export function singleCycleFigure(passage: Passage): Figure {
  const sketch = new Sketch();
  for (const draw of [fetch, decode, execute, memoryAndWrite, branch, jump]) draw(sketch, passage);
  const subtitle = passage.does.replaceAll("`", "");
  const notes = [...remarksOn(passage), ...delayNotes(passage)];
  return sketch.figure({ title: passage.instruction, subtitle, width: 1450, height: 640, notes });
}

function fetch(s: Sketch, { address, word }: Passage): void {
  s.unit(PARTS.pc, "box", [32, 300, 136, 360], true, ["PC"], 318);
  s.value(hex(address), [84, 342]);
  s.wire(route(136, 330, 172), true);
  s.unit(PARTS.instructions, "box", [172, 285, 280, 405], true, ["Instruction", "memory"], 310);
  s.value(hex(word), [226, 372]);
  s.wire(route(136, 330, 150, 88, 190), true);
  s.wire(route(172, 132, 190), true);
  s.value("4", [163, 132]);
  s.unit(PARTS.increment, "alu", [190, 70, 245, 150], true, []);
  s.text("Add", [221, 110], { isBold: true });
  s.caption("PC + 4", [252, 97]);
  s.value(hex(address + 4), [365, 97]);
}

function decode(s: Sketch, passage: Passage): void {
  const { rs, rt, write, immediate, lacks, word } = passage;
  const bits = (range: string, y: number): void => s.caption(range, [312, y - 11]);
  s.wire(field(186, 400), true);
  bits("op [31–26]", 186);
  s.part(PARTS.control, "card", [400, 134, 745, 234], lacks ? "idle" : "control");
  s.text("Control", [572, 151], { isBold: true });
  CONTROL_GRID.forEach((row, y) =>
    row.forEach((name, x) => s.signal(name, signalOf(passage, name), [], [416 + 110 * x, 175 + 21 * y], "start")),
  );

  const destination = write && signalOf(passage, "RegDst");
  s.wire(field(300, 515), rs);
  bits("rs [25–21]", 300);
  s.value(rs?.name, [480, 288]);
  s.wire(field(345, 515), rt);
  bits("rt [20–16]", 345);
  s.value(rt?.name, [480, 333]);
  s.wire(field(345, 400, 390, 425), destination === "0");
  s.wire(field(420, 425), destination === "1");
  bits("rd [15–11]", 420);
  s.wire(route(400, 450, 425), destination === "10");
  s.text("31", [386, 450], { isCode: true, tone: destination === "10" ? "used" : "idle" });
  s.mux(PARTS.regDst, 425, { 0: 390, 1: 420, 10: 450 }, destination);
  s.signal("RegDst", signalOf(passage, "RegDst"), route(439, 480, 439, 465), [430, 490]);
  s.wire(route(453, 420, 515), write);
  s.value(write?.name, [481, 406]);

  s.unit(PARTS.registers, "box", [515, 280, 665, 490], rs ?? rt ?? write, ["Registers"], 371);
  Object.entries({ "Read register 1": 300, "Read register 2": 345, "Write register": 420, "Write data": 470 }).forEach(
    ([name, y]) => s.caption(name, [521, y]),
  );
  s.caption("Read data 1", [659, 322], "end");
  s.caption("Read data 2", [659, 395], "end");
  s.signal("RegWrite", signalOf(passage, "RegWrite"), route(590, 505, 590, 490), [590, 515]);

  s.wire(field(556, 525), immediate);
  bits("immediate [15–0]", 556);
  s.value(immediate && `0x${hex(word).slice(-4)}`, [457, 544]);
  s.unit(PARTS.extend, "oval", [525, 537, 655, 575], immediate, [
    immediate?.isSigned === false ? "Zero-extend" : "Sign-extend",
  ]);
  s.value(immediate && shown(immediate.value), [716, 544]);
}

function execute(s: Sketch, passage: Passage): void {
  const { rs, rt, shamt, alu, lacks } = passage;
  const first = !alu ? undefined : shamt !== undefined ? "1" : rs ? "0" : undefined;
  const second = secondInput(passage);
  s.wire(field(258, 690, 288, 810), first === "1");
  s.caption("shamt [10–6]", [312, 247]);
  s.value(shamt !== undefined && String(shamt), [730, 276]);
  s.wire(fromFirstPort(810), first === "0");
  s.value(registerLabel(rs), [716, 310]);
  s.mux(PARTS.shift, 810, { 1: 288, 0: 322 }, first);
  s.signal("Shift", lacks ? undefined : (first ?? "X"), route(824, 258, 824, 273), [798, 248], "start");
  s.wire(route(838, 305, 885), first);

  s.wire(route(665, 395, 810), second === "0");
  s.value(registerLabel(rt), [716, 383]);
  s.wire(route(655, 556, 788, 429, 810), second === "1");
  s.mux(PARTS.aluSrc, 810, { 0: 395, 1: 429 }, second);
  s.signal("ALUSrc", signalOf(passage, "ALUSrc"), route(824, 459, 824, 444), [798, 469], "start");
  s.wire(route(838, 412, 885), second);

  s.unit(PARTS.alu, "alu", [885, 272, 980, 445], alu, []);
  s.name("ALU", [940, 346], alu, { size: 17 });
  s.value(alu?.operation, [940, 369]);
  const operation = signalOf(passage, "ALUOp");
  s.wire(field(602, 845, 556, 872), alu && operation === "10");
  s.caption("funct [5–0]", [312, 591]);
  s.part(PARTS.aluControl, "oval", [872, 537, 994, 575], alu ? "control" : "idle");
  s.name("ALU control", [933, 556], alu);
  s.controlWire(route(933, 537, 933, 424), alu);
  s.value(passage.transfer?.flag !== "SignTest" && alu && signalOf(passage, "ALUControl"), [942, 520], {
    anchor: "start",
    tone: "control",
    size: 14,
  });
  s.signal("ALUOp", operation, route(933, 590, 933, 575), [933, 600]);
}

function memoryAndWrite(s: Sketch, passage: Passage): void {
  const { access, write, fault, delaySlots } = passage;
  s.wire(route(980, 372, 1110), access);
  s.value(resultLabel(passage), [1034, 360]);
  s.wire(route(665, 395, 768, 492, 1110), access?.kind === "store");
  s.value(access?.kind === "store" && registerLabel(passage.rt), [1034, 480]);
  s.unit(PARTS.memory, "box", [1110, 350, 1235, 512], access && !fault, ["Data", "memory"], 432);
  s.caption("Address", [1116, 372]);
  s.caption("Write data", [1116, 492]);
  s.caption("Read data", [1229, 402], "end");
  s.signal("MemRead", signalOf(passage, "MemRead"), route(1172, 335, 1172, 350), [1172, 325]);
  s.signal("MemWrite", signalOf(passage, "MemWrite"), route(1172, 527, 1172, 512), [1172, 537]);

  s.wire(route(1235, 402, 1360), write?.from === "memory");
  s.value(write?.from === "memory" && writeLabel(passage), [1286, 390]);
  s.wire(route(980, 372, 1088, 562, 1336, 432, 1360), write?.from === "alu");
  s.wire(fromIncrement(1000, 196, 1336, 372, 1360), write?.from === "link");
  s.caption(`return address${delaySlots ? ", PC + 8" : ""}`, [1329, 208], "end");
  s.value(write?.from === "link" && writeLabel(passage), [1329, 228], { anchor: "end" });
  s.mux(PARTS.memToReg, 1360, { 10: 372, 1: 402, 0: 432 }, write && signalOf(passage, "MemtoReg"));
  s.signal("MemtoReg", signalOf(passage, "MemtoReg"), route(1374, 342, 1374, 357), [1345, 332], "start");
  s.wire(route(1388, 402, 1420, 632, 492, 470, 515), write);
  s.value(write && `${write.name} ← ${writeLabel(passage)}`, [1410, 619], { anchor: "end" });
}

function branch(s: Sketch, passage: Passage): void {
  const { transfer, immediate, lacks } = passage;
  const isBranch = transfer?.kind === "branch";
  const isTaken = isBranch && transfer.isTaken;
  s.wire(route(655, 556, 788, 180, 806), isBranch);
  s.unit(PARTS.branchShift, "oval", [806, 156, 874, 204], isBranch, ["Shift", "left 2"]);
  s.wire(route(874, 180, 915), isBranch);
  s.value(isBranch && shown(4 * immediate!.value), [888, 216]);
  s.wire(fromIncrement(885, 136, 915), isBranch);
  s.unit(PARTS.branchAdder, "alu", [915, 118, 970, 198], isBranch, []);
  s.name("Add", [946, 158], isBranch);
  s.wire(route(970, 158, 1130), isBranch);
  s.value(isBranch && shownAddress(transfer.target), [1060, 146]);

  const outcome = String(Number(isTaken));
  s.signal(
    transfer?.flag ?? "Zero",
    isBranch ? outcome : undefined,
    route(980, 332, 1010, 262, 1075),
    [1019, 296],
    "start",
  );
  s.signal("Branch", signalOf(passage, "Branch"), route(1055, 238, 1075), [1049, 238], "end");
  s.part(PARTS.branchGate, "and", [1075, 228, 1120, 272], isTaken ? "control" : "idle");
  s.signal("PCSrc", lacks ? undefined : outcome, route(1120, 250, 1144, 173), [1153, 250], "start");

  const isOnward = setsPc(passage) && (!transfer || isBranch);
  s.wire(fromIncrement(1130), isOnward && !isTaken);
  s.mux(PARTS.pcSrc, 1130, { 0: 110, 1: 158 }, isOnward ? outcome : undefined);
  s.wire(route(1158, 134, 1250), isOnward);
}

function jump(s: Sketch, passage: Passage): void {
  const { transfer, next, lacks } = passage;
  const [isDirect, isIndirect] = [transfer?.kind === "jump", transfer?.kind === "register"];
  const isJump = isDirect || isIndirect;
  s.wire(field(36, 430), isDirect);
  s.caption("target [25–0]", [312, 25]);
  s.unit(PARTS.jumpShift, "oval", [430, 18, 545, 54], isDirect, ["Shift left 2"]);
  s.wire(route(545, 36, 1030), isDirect);
  s.wire(fromIncrement(620, 37), isDirect);
  s.caption("PC + 4 [31–28]", [629, 76]);
  s.value(isDirect && shownAddress(transfer!.target), [700, 24]);
  s.wire(fromFirstPort(768, 66, 1030), isIndirect);
  s.mux(PARTS.jumpReg, 1030, { 0: 36, 1: 66 }, isJump ? String(Number(isIndirect)) : undefined);
  s.signal(
    "JumpReg",
    lacks ? undefined : isJump ? String(Number(isIndirect)) : "X",
    route(1044, 81, 1044, 92, 1024),
    [1019, 92],
    "end",
  );
  s.wire(route(1058, 51, 1215, 100, 1250), isJump);

  const isSet = setsPc(passage);
  s.mux(PARTS.jump, 1250, { 1: 100, 0: 134 }, isSet ? String(Number(isJump)) : undefined);
  s.signal("Jump", signalOf(passage, "Jump"), route(1264, 164, 1264, 149), [1264, 174]);
  s.wire(route(1278, 117, 1420, 2, 10, 330, 32), isSet);
  s.caption("next PC", [1350, 130], "middle");
  s.value(isSet && shownAddress(transfer?.isTaken ? transfer.target : next, registerLabel(passage.rs)), [1350, 104]);
}

/** Whether the way by which the PC gets its next value is in the drawing. */
function setsPc({ next, transfer, delaySlots }: Passage): boolean {
  return (next !== undefined || transfer !== undefined) && delaySlots?.pending === undefined && !delaySlots?.skips;
}

function delayNotes({ delaySlots, transfer }: Passage): string[] {
  if (delaySlots?.pending !== undefined)
    return [
      `This is a delay slot. Not drawn: the PC now takes the target that was put off, ${hex(delaySlots.pending)}.`,
    ];
  if (delaySlots?.skips) return ["Not drawn: the branch is not taken, so its delay slot is skipped."];
  return delaySlots && transfer?.isTaken
    ? ["Not drawn: the delay slot. The next instruction runs before the PC takes the target."]
    : [];
}
