// The pipelined datapath in one cycle: a column for each stage, with its instruction at the top. It has only the
// hardware that the settings give it: the forwarding paths, and the branch unit in the stage where branches resolve.
import { hex } from "../../isa/hex.js";
import { forwardTo, type Cycle, type StageState } from "../../models/datapath/cycles.js";
import type { Passage } from "../../models/datapath/passage.js";
import type { Signal } from "../../models/explain/datapath.js";
import { STAGES, type Forward } from "../../models/pipeline/chart.js";
import { fitted } from "../models/text-layout.js";
import { cycleNotes, statusOf } from "./cycle-notes.js";
import { route, Sketch, type Figure, type FigurePoint } from "./figure.js";
import { registerLabel, resultLabel, secondInput, shown, shownAddress, signalOf, writeLabel } from "./labels.js";
import { PARTS } from "./parts.js";

const LATCHES = [
  ["IF/ID", 262],
  ["ID/EX", 650],
  ["EX/MEM", 1120],
  ["MEM/WB", 1395],
] as const;
const EDGES = [2, ...LATCHES.map(([, left]) => left + 10), 1618];
const CODE_WIDTH = 0.61;

const field = (y: number, ...ends: number[]): FigurePoint[] => route(282, 490, 305, y, ...ends);
const fromExMem = (...ends: number[]): FigurePoint[] => route(1140, 413, ...ends);
const fromWriteBack = (...ends: number[]): FigurePoint[] => route(1478, 425, 1510, 684, ...ends);

export function pipelinedFigure(cycle: Cycle): Figure {
  const sketch = new Sketch();
  for (const draw of [headings, fetch, decode, hazards, operands, execute, branchUnit, memory, writeBack])
    draw(sketch, cycle);
  const subtitle = `${cycle.forwarding ? "With" : "No"} forwarding; branches resolve in ${cycle.branchStage}`;
  return sketch.figure({
    title: `Cycle ${cycle.number}`,
    subtitle,
    width: 1620,
    height: 704,
    notes: cycleNotes(cycle),
  });
}

function headings(s: Sketch, { stages }: Cycle): void {
  STAGES.forEach((stage, i) => {
    const state = stages[stage];
    const { row, bubble, isFlushed } = state;
    const [left, right, status] = [EDGES[i]! + 4, EDGES[i + 1]! - 4, statusOf(state)];
    s.part(PARTS[stage], "card", [left, 0, right, 60], status ? "trouble" : row ? "used" : "idle");
    s.text(stage, [left + 10, 17], { anchor: "start", isBold: true, size: 17 });
    if (status) s.text(status, [right - 10, 17], { anchor: "end", isBold: true, tone: "trouble" });
    const text = row?.instruction ?? (bubble ? "bubble" : "empty");
    const room = (right - left - 20) / CODE_WIDTH;
    const size = Math.max(13, Math.min(19, Math.floor(room / text.length)));
    const fitting = fitted(text, Math.floor(room / size)).trimEnd();
    s.text(fitting, [left + 10, 43], {
      anchor: "start",
      size,
      isCode: true,
      isBold: !!row,
      isStruck: isFlushed,
      tone: row ? "plain" : "idle",
    });
  });
  for (const [name, left] of LATCHES) {
    s.part(PARTS[name], "latch", [left, 132, left + 20, 594], "plain");
    s.text(name, [left + 10, 119], { isBold: true, size: 14 });
  }
}

function fetch(s: Sketch, { stages: { IF }, steering, nextPc }: Cycle): void {
  const { row, passage } = IF;
  const input = { next: "0", branch: "1", register: "1", jump: "10" }[steering as string];
  s.mux(PARTS.nextPc, 50, { 10: 165, 1: 195, 0: 225 }, input);
  s.wire(route(78, 195, 96, 335), input);
  s.caption("next PC", [105, 196]);
  s.value(input && shownAddress(nextPc), [105, 214], { anchor: "start" });
  s.unit(PARTS.pc, "box", [32, 335, 136, 390], row, ["PC"], 351);
  s.value(row && hex(row.address), [84, 374]);
  s.wire(route(84, 390, 84, 440), row);
  s.unit(PARTS.instructions, "box", [32, 440, 146, 540], row, ["Instruction", "memory"]);
  s.wire(route(146, 490, 262), row);
  s.value(passage && hex(passage.word), [200, 477]);
  s.wire(route(136, 362, 180), row);
  s.wire(route(160, 318, 180), row);
  s.text("4", [151, 318], { isCode: true, tone: row ? "used" : "idle" });
  s.unit(PARTS.increment, "alu", [180, 300, 232, 380], row, []);
  s.name("Add", [210, 340], row);
  s.wire(route(232, 340, 243, 155, 262), row);
  s.wire(route(232, 340, 243, 270, 26, 225, 50), input === "0");
  s.caption("PC + 4", [235, 258], "end");
}

function decode(s: Sketch, cycle: Cycle): void {
  const { stages, reads, steering, branchStage } = cycle;
  const { passage, row } = stages.ID;
  const { rs, rt, immediate, shamt, write, transfer } = passage ?? {};
  const hasTarget = transfer && transfer.kind !== "register";
  s.wire(route(282, 155, 650), write?.from === "link");
  s.wire(route(282, 155, 322, 203, 345), hasTarget);
  s.caption("PC + 4", [332, 143]);
  s.wire(field(231, 345), hasTarget);
  s.unit(PARTS.target, "box", [345, 188, 420, 246], hasTarget, ["Target"]);
  s.value(hasTarget && shownAddress(transfer.target), [470, 204]);
  s.wire(route(420, 217, 522, 96, 26, 165, 50), steering === "jump");
  s.caption("jump", [531, 130]);

  s.wire(field(282, 345), row);
  s.part(PARTS.control, "oval", [345, 264, 440, 300], row ? "control" : "idle");
  s.name("Control", [392, 282], row);
  s.controlWire(route(440, 282, 650), row && !stages.ID.isHeld);

  s.wire(field(345, 380), rs);
  s.value(rs?.name, [340, 332]);
  s.wire(field(385, 380), rt);
  s.value(rt?.name, [340, 372]);
  s.unit(PARTS.registers, "box", [380, 322, 500, 484], rs ?? rt ?? stages.WB.passage?.write, ["Registers"], 404);
  Object.entries({ rs: 345, rt: 385, "Write register": 428, "Write data": 466 }).forEach(([name, y]) =>
    s.caption(name, [386, y]),
  );
  for (const [read, y] of [
    [reads.rs, 345],
    [reads.rt, 445],
  ] as const) {
    s.wire(route(500, y, 650), read && !(transfer && branchStage === "ID"));
    s.value(read && shown(read.value), [551, y - 13], read?.isStale ? { tone: "trouble" } : {});
    if (read?.isStale) s.text("out of date", [551, y + 13], { size: 13, tone: "trouble" });
  }

  const constant = shamt ?? (transfer ? undefined : immediate?.value);
  s.wire(field(535, 380), constant !== undefined);
  s.unit(PARTS.extend, "oval", [380, 517, 500, 553], constant !== undefined, [
    shamt !== undefined || immediate?.isSigned === false ? "Zero-extend" : "Sign-extend",
  ]);
  s.wire(route(500, 535, 650), constant !== undefined);
  s.value(constant !== undefined && shown(constant), [551, 522]);
  s.wire(field(578, 650), write);
  s.caption("register to write", [386, 566]);
  s.value(write?.name, [551, 565]);
}

function hazards(s: Sketch, { stages: { ID } }: Cycle): void {
  const isStalled = ID.isHeld && ID.row?.stall !== undefined;
  s.part(PARTS.hazards, "card", [400, 612, 610, 662], isStalled ? "trouble" : "idle");
  s.name("Hazard detection unit", [505, isStalled ? 627 : 637], isStalled);
  s.value(isStalled && `wait for ${ID.row.stall.register}`, [505, 648], { tone: "trouble" });
  s.controlWire(route(400, 637, 272, 594), isStalled);
  s.signal("PCWrite", isStalled ? "0" : "1", [], [24, 624], "start");
  s.signal("IF/IDWrite", isStalled ? "0" : "1", [], [262, 624], "end");
  s.controlWire(route(400, 637, 12, 362, 32), isStalled);
  s.controlWire(route(610, 637, 660, 594), isStalled);
  s.text("bubble", [642, 650], { size: 13, isBold: isStalled, tone: isStalled ? "control" : "idle" });
}

/** A branch that was decided in ID has no use for its registers in EX. */
function operandsIn({ stages: { EX }, branchStage }: Cycle): Pick<Passage, "rs" | "rt"> {
  return EX.passage && !(EX.passage.transfer && branchStage === "ID") ? EX.passage : {};
}

/** Where an operand's wire in EX begins: at its forwarding multiplexer, or without one at ID/EX. */
function fromOperand({ forwarding }: Cycle, y: number, ...ends: number[]): FigurePoint[] {
  return forwarding ? route(763, y + 24, ...ends) : route(670, y, 720, y + 24, ...ends);
}

function selection(forward: Forward | undefined): string {
  return !forward ? "00" : forward.from === "EX" ? "10" : "01";
}

function operands(s: Sketch, cycle: Cycle): void {
  const { EX, ID } = cycle.stages;
  const { rs, rt } = operandsIn(cycle);
  const inputs = [
    {
      name: "ForwardA",
      about: PARTS.forwardA,
      operand: rs,
      y: 345,
      labelY: 317,
      wire: route(790, 645, 722, 419, 749, 408),
    },
    { name: "ForwardB", about: PARTS.forwardB, operand: rt, y: 445, labelY: 520, wire: route(790, 625, 749, 508) },
  ];
  for (const { name, about, operand, y, labelY, wire } of inputs) {
    const forward = forwardTo(EX, operand);
    s.value(registerLabel(operand), [812, y + 11], forward && { tone: "forwarded" });
    if (!cycle.forwarding) continue;
    const chosen = operand && selection(forward);
    s.wire(route(670, y, 735), chosen === "00");
    s.wire(fromWriteBack(686, y + 24, 735), chosen === "01", "forwarded");
    s.wire(fromExMem(1156, 670, 704, y + 48, 735), chosen === "10", "forwarded");
    s.mux(about, 735, { "00": y, "01": y + 24, "10": y + 48 }, chosen, forward ? "forwarded" : "used");
    s.signal(name, chosen, wire, [y === 345 ? 712 : 758, labelY], "start");
  }
  if (!cycle.forwarding) return;
  const names = [...new Set([...EX.forwards, ...ID.forwards].map(({ register }) => register))].slice(0, 4);
  s.part(PARTS.forwarding, "card", [790, 608, 1060, 658], names.length > 0 ? "forwarded" : "idle");
  s.name("Forwarding unit", [925, names.length > 0 ? 623 : 633], names.length > 0);
  s.value(names.join(", "), [925, 644], { tone: "forwarded" });
}

/** What an instruction leaves in EX/MEM: a call's return address passes through the ALU. */
function outcomeOf({ passage }: StageState): string | undefined {
  return passage?.write?.from === "link" ? writeLabel(passage) : passage && resultLabel(passage);
}

function execute(s: Sketch, cycle: Cycle): void {
  const { EX } = cycle.stages;
  const { passage } = EX;
  const { rs, shamt, write, access, immediate, transfer } = passage ?? {};
  const links = write?.from === "link";
  const alu = transfer ? undefined : passage?.alu;
  const first = links ? "10" : !alu ? undefined : shamt !== undefined ? "1" : rs && "0";
  const second = alu && secondInput(passage!);
  s.wire(route(670, 155, 890, 321, 910), links);
  s.wire(route(670, 535, 890, 345, 910), first === "1");
  s.wire(fromOperand(cycle, 345, 910), first === "0");
  s.mux(PARTS.firstInput, 910, { 10: 321, 1: 345, 0: 369 }, first);
  s.signal("ALUSrcA", first, route(924, 291, 924, 306), [899, 281], "start");
  s.wire(route(938, 345, 958), first);
  s.wire(fromOperand(cycle, 445, 910), second === "0");
  s.wire(route(670, 535, 890, 493, 910), second === "1");
  s.value(first === "1" ? String(shamt) : second === "1" && shown(immediate!.value), [812, 548]);
  s.mux(PARTS.aluSrc, 910, { 0: 469, 1: 493 }, second);
  s.signal("ALUSrc", second, route(924, 521, 924, 508), [899, 531], "start");
  s.wire(route(938, 481, 958), second);

  s.unit(PARTS.alu, "alu", [958, 318, 1022, 508], alu ?? links, []);
  s.name("ALU", [992, 383], alu || links, { size: 17 });
  s.value(links ? "pass" : alu?.operation, [990, 445]);
  s.wire(route(1022, 413, 1120), outcomeOf(EX));
  s.value(outcomeOf(EX), [1070, 398]);
  s.wire(fromOperand(cycle, 445, 875, 552, 1120), access?.kind === "store");
  s.value(access?.kind === "store" && registerLabel(passage!.rt), [1070, 538]);
  s.wire(route(670, 578, 1120), write);
  s.value(write?.name, [1070, 566]);
}

function branchUnit(s: Sketch, cycle: Cycle): void {
  const { stages, branchStage, steering } = cycle;
  const isEarly = branchStage === "ID";
  const state = isEarly ? stages.ID : stages.EX;
  const decides = ({ passage }: StageState): boolean =>
    passage?.transfer !== undefined && passage.transfer.kind !== "jump";
  const { rs, rt, transfer } = decides(state) ? state.passage! : ({} as Partial<Passage>);
  const left = isEarly ? 540 : 782;
  const verdict = !transfer ? undefined : state.isHeld ? "waits" : transfer.isTaken ? "taken" : "not taken";
  s.unit(
    PARTS.branchUnit,
    "box",
    [left, 188, left + 100, 246],
    transfer,
    transfer ? ["Branch"] : ["Branch", "unit"],
    208,
  );
  s.value(verdict, [left + 50, 228]);
  const corrects = steering === "branch" || steering === "register";
  const toPc = [76, 12, 195, 50];
  s.caption("branch", [isEarly ? 587 : branchStage === "EX" ? 841 : 1194, isEarly ? 83 : 130]);
  if (isEarly) {
    const [first, second] = [forwardTo(state, rs), forwardTo(state, rt)];
    s.wire(route(420, 217, left), transfer?.kind === "branch");
    s.wire(route(500, 345, 608, 246), rs && !first);
    s.wire(route(500, 445, 628, 246), rt && !second);
    s.wire(route(578, 188, 578, ...toPc), corrects);
    if (!cycle.forwarding) return;
    s.wire(fromExMem(1172, 100, 615, 188), first ?? second, "forwarded");
    s.value((first ?? second) && registerLabel(first ? rs : rt), [760, 87], { tone: "forwarded" });
    return;
  }
  s.wire(route(420, 217, 650), stages.ID.passage?.transfer?.kind === "branch");
  s.wire(route(670, 217, left), transfer?.kind === "branch");
  s.value(transfer?.kind === "branch" && shownAddress(transfer.target), [723, 204]);
  s.wire(fromOperand(cycle, 345, 861, 246), rs);
  s.wire(fromOperand(cycle, 445, 875, 246), rt);
  if (branchStage === "EX") return s.wire(route(832, 188, 832, ...toPc), corrects);
  s.wire(route(882, 217, 1120), transfer);
  s.wire(route(1140, 217, 1185, ...toPc), corrects);
}

/** A bubble is an instruction whose signals are all 0. */
function enabling({ bubble, passage }: StageState, name: Signal["name"]): string | undefined {
  return bubble ? "0" : signalOf(passage, name);
}

function memory(s: Sketch, { stages: { MEM } }: Cycle): void {
  const { passage } = MEM;
  const { access, write, fault } = passage ?? {};
  const passes = write && write.from !== "memory";
  s.wire(fromExMem(1195), access);
  s.wire(fromExMem(1172, 290, 1395), passes);
  s.value(passes && outcomeOf(MEM), [1290, 277]);
  s.wire(route(1140, 552, 1172, 495, 1195), access?.kind === "store");
  s.value(access?.kind === "store" && registerLabel(passage!.rt), [1181, 540], { anchor: "start" });
  s.unit(PARTS.memory, "box", [1195, 372, 1297, 515], access && !fault, ["Data", "memory"], 447);
  s.caption("Address", [1201, 413]);
  s.value(access && outcomeOf(MEM), [1246, 392]);
  s.caption("Write data", [1201, 495]);
  s.signal("MemRead", enabling(MEM, "MemRead"), [], [1246, 329]);
  s.signal("MemWrite", enabling(MEM, "MemWrite"), [], [1246, 347]);
  s.controlWire(route(1246, 357, 1246, 372), access && !fault);
  s.wire(route(1297, 440, 1395), write?.from === "memory");
  s.value(write?.from === "memory" && writeLabel(passage!), [1345, 425]);
  s.wire(route(1140, 578, 1395), write);
  s.value(write?.name, [1345, 565]);
}

function writeBack(s: Sketch, { stages: { WB } }: Cycle): void {
  const { passage } = WB;
  const write = passage?.write;
  const chosen = write && (write.from === "memory" ? "1" : "0");
  s.wire(route(1415, 290, 1430, 410, 1450), chosen === "0");
  s.wire(route(1415, 440, 1450), chosen === "1");
  s.mux(PARTS.writeBack, 1450, { 0: 410, 1: 440 }, chosen);
  s.signal("MemtoReg", chosen, route(1464, 380, 1464, 395), [1440, 370], "start");
  s.wire(fromWriteBack(358, 466, 380), write);
  s.value(write && writeLabel(passage), [1486, 411], { anchor: "start" });
  s.wire(route(1415, 578, 1560, 700, 338, 428, 380), write);
  s.value(write?.name, [1460, 565]);
  s.signal("RegWrite", enabling(WB, "RegWrite"), route(440, 494, 440, 484), [440, 503]);
}
