// Assembles one file's statements as GNU as does. What it has no way of its own for is left to the common assembler.
import { ZERO } from "../../isa/registers.js";
import { quote } from "../../program/diagnostic.js";
import { requireDataSegment, wrongOperand } from "../directives/directive.js";
import type { Budget } from "../expansion/budget.js";
import type { Form } from "../forms/form.js";
import { globalPointerLoad } from "../forms/gnu.js";
import type { Assembly } from "../image/assembly.js";
import { Refusal } from "../problems.js";
import { setOption } from "../real-chip.js";
import { Statements } from "../statements.js";
import { spanOf, wideValueOf, type Operand } from "../syntax/operands.js";
import type { Signs } from "../syntax/terminals.js";
import { withTokens, type Line, type Token } from "../syntax/token.js";
import type { Knowledge } from "./conditions.js";
import type { Linker } from "./linker.js";
import { Names } from "./names.js";
import { relocated } from "./relocations.js";
import { Sections } from "./sections.js";
import { afterLabels, respelt, splitAtCommas, textOfTokens, tokensOfText } from "./tokens.js";

// prettier-ignore
const SYNONYMS: Readonly<Record<string, string>> = {
  ".asciz": ".asciiz", ".string": ".asciiz", ".short": ".half", ".hword": ".half", ".long": ".word", ".int": ".word",
  ".single": ".float", ".zero": ".space", ".skip": ".space", ".dword": ".quad", ".equ": ".set", ".equiv": ".set",
};
const UNALIGNED: Readonly<Record<string, string>> = { ".2byte": ".half", ".4byte": ".word", ".8byte": ".quad" };
/** Hints to the linker, beside those that every dialect skips. */
const HINTS = /^\.(?:reloc|protected|internal|symver|stab[sdn]|cg_profile|func|endfunc|(?:no)?list|title)$/;
const LARGEST_SMALL = 8;
const FILL_FORMS: Readonly<Record<number, string>> = { 1: ".byte", 2: ".2byte", 4: ".4byte" };

export class GnuStatements extends Statements implements Knowledge {
  private readonly sections: Sections;
  private readonly names: Names;
  /** The register that holds `_gp_disp`, until the routine's own address is added to it. */
  private displacement: number | undefined;
  private usesSmallData: boolean | undefined;

  constructor(
    assembly: Assembly,
    allowsPseudo: boolean,
    private readonly linker: Linker,
    budget: Budget,
  ) {
    super(assembly, allowsPseudo);
    this.sections = new Sections(assembly);
    this.names = new Names(assembly, linker, budget);
  }

  override assemble(line: Line): void {
    const at = afterLabels(line.tokens);
    const [head, ...rest] = line.tokens.slice(at);
    const leftOut = this.sections.leavesOut(line.tokens[0]!);
    if (!leftOut) for (let i = 0; i < at; i += 2) this.names.defineLabel(line.tokens[i]!);
    if (!head) return;
    const name = head.text.toLowerCase();
    const isAssignment = head.kind === "name" && rest[0]?.text === "=";
    if (!isAssignment && this.sections.take(name, head, rest)) return;
    if (name === ".file") return this.linker.lines.file(rest, this.assembly.problems);
    if (leftOut && (isAssignment || name.startsWith("."))) return;
    if (leftOut) {
      const hint = "Write `.text` before instructions.";
      throw new Refusal("code-in-data", head, "this section holds notes for other tools", hint);
    }
    if (isAssignment) this.assign(head, rest.slice(1));
    else if (Object.hasOwn(UNALIGNED, name) || (head.kind === "name" && name.startsWith(".")))
      this.gnuDirective(SYNONYMS[name] ?? name, head, rest, line);
    else super.assemble(withTokens(line, [head, ...rest]));
  }

  /** Call at the end of the file. */
  finish(): void {
    this.names.finish();
    this.linker.lines.endFile(this.assembly.counters.text.address);
  }

  defines(name: string): boolean {
    const { labels, constants } = this.assembly.scope;
    return labels.has(name) || constants.has(name);
  }

  numberOf(tokens: readonly Token[], head: Token): number {
    const { assembly } = this;
    const operand = this.operandOf(tokens, head);
    if (operand.kind === "integer") return wideValueOf(operand);
    if (operand.kind !== "labelSum") throw wrongOperand(head.text, "a whole number", operand);
    return operand.unresolved!.evaluate((label) => assembly.addressOf(assembly.scope, label));
  }

  private operandOf(tokens: readonly Token[], head: Token): Operand {
    const [operand, extra] =
      tokens.length > 0 ? this.operands.read(tokens.map(this.names.plain), 0, false, "arithmetic") : [];
    if (!operand || extra)
      throw new Refusal("operand-count", extra?.first ?? head, `${quote(head.text)} needs one value here`);
    return operand;
  }

  private assign(name: Token, tokens: readonly Token[]): void {
    const value = this.operandOf(tokens, name);
    if (value.kind !== "integer" && !value.unresolved) throw wrongOperand("=", "a whole number or a label", value);
    this.names.assign(name, value);
  }

  private gnuDirective(name: string, head: Token, rest: readonly Token[], line: Line): void {
    const { assembly, linker, names } = this;
    const parts = splitAtCommas(rest);
    const number = (index: number, otherwise?: number): number =>
      parts[index] || otherwise === undefined ? this.numberOf(parts[index] ?? [], head) : otherwise;
    // Each line is a span of its own, since a statement may write over only its own words.
    const write = (text: string): void => this.assemble(withTokens(line, tokensOfText(text, line)));
    switch (name) {
      case ".loc":
        return linker.lines.locate(assembly.counters.text.address, rest);
      case ".end":
        return linker.lines.endRoutine(assembly.counters.text.address);
      case ".set":
        if (parts.length > 1) return this.assign(rest[0]!, rest.slice(1));
        if (/^(?:mips16|micromips)$/.test(rest[0]?.text ?? "")) throw otherCode(rest[0]!);
        return setOption(assembly, rest[0]?.text ?? "");
      case ".module":
        if (/^(?:fp=64|arch=mips(?:32|64)r6)/.test(textOfTokens(rest)))
          throw otherCode(rest.at(-1)!, textOfTokens(rest));
        return;
      case ".local":
        return rest.forEach(({ text }) => names.declaredLocal.add(text));
      case ".weak":
        return rest.forEach((each) => linker.weak.push({ scope: assembly.scope, name: each }));
      case ".extern":
        // With a size and no comma it is MARS's, which reserves the bytes.
        if (parts[0] && parts[0].length > 1) this.common(rest[0], head, this.numberOf(rest.slice(1), head), 4, true);
        return;
      case ".comm":
      case ".lcomm":
        if (name === ".lcomm") names.declaredLocal.add(rest[0]?.text ?? "");
        return this.common(rest[0], head, number(1), number(2, 8), false);
      case ".cpload": {
        const { counter, code, layout } = assembly;
        if (counter.holdsData) throw new Refusal("code-in-data", head, "`.cpload` belongs in the text segment");
        return counter.moveTo(code.write(globalPointerLoad(layout.globalPointer), [], counter.address, line, true));
      }
      case ".cprestore":
        return write(`sw $gp, ${number(0)}($sp)`);
      case ".cpadd":
        return write(`addu ${textOfTokens(rest)}, $gp`);
      case ".gpword":
        return write(`.word ${textOfTokens(rest)}-_gp`);
      case ".align":
      case ".p2align":
      case ".balign": {
        const power = name === ".balign" ? Math.log2(number(0) || 1) : number(0);
        if (!Number.isInteger(power)) throw new Refusal("out-of-range", rest[0], "`.balign` needs a power of two");
        if (power > 0) assembly.alignsData = true;
        else if (power === 0 && name !== ".align") return;
        return super.assemble(withTokens(line, tokensOfText(`.align ${power}`, line)));
      }
      case ".space":
        if (number(1, 0) !== 0) return write(`.fill ${number(0)}, 1, ${number(1)}`);
        return super.assemble(withTokens(line, [respelt(head, name), ...tokensOfText(`${number(0)}`, rest[0]!)]));
      case ".fill": {
        const form = FILL_FORMS[number(1, 1)];
        if (!form) throw new Refusal("out-of-range", parts[1]![0], "the size in `.fill` must be 1, 2 or 4");
        return number(0) > 0 ? write(`${form} ${number(2, 0)}:${number(0)}`) : undefined;
      }
      case ".quad":
        requireDataSegment(assembly, head.text, head);
        if (assembly.alignsData) write(".align 3");
        return parts.forEach((part) => write(`.4byte ${this.wordsOf(part, head).join()}`));
      default:
        if (UNALIGNED[name]) return this.unaligned(() => this.gnuDirective(UNALIGNED[name]!, head, rest, line));
        if (HINTS.test(name)) return;
        super.assemble(
          withTokens(line, [respelt(head, name, "name"), ...(name === ".size" ? [] : rest.map(names.plain))]),
        );
    }
  }

  private unaligned(store: () => void): void {
    const { alignsData } = this.assembly;
    this.assembly.alignsData = false;
    try {
      store();
    } finally {
      this.assembly.alignsData = alignsData;
    }
  }

  /** The low and high words of a 64-bit number. */
  private wordsOf(tokens: readonly Token[], head: Token): number[] {
    const [, sign, digits] = /^(-?)([1-9]\d{0,19}|0x[\da-f]{1,16})$/i.exec(textOfTokens(tokens)) ?? [];
    const value = digits ? BigInt(digits) * (sign ? -1n : 1n) : this.calculated(tokens, head);
    return [value, value >> 32n].map((word) => Number(BigInt.asUintN(32, word)));
  }

  private calculated(tokens: readonly Token[], head: Token): bigint {
    const operand = this.operandOf(tokens, head);
    if (Number.isSafeInteger(operand.exact)) return BigInt(this.numberOf(tokens, head));
    const message = "arithmetic here can give at most 53 bits";
    throw new Refusal("out-of-range", spanOf(operand), message, "Write the number out, in hexadecimal.");
  }

  private common(name: Token | undefined, head: Token, size: number, alignment: number, isExtern: boolean): void {
    if (name?.kind !== "name" || size < 0 || alignment < 0)
      throw new Refusal("bad-operand", name ?? head, `${quote(head.text)} needs the name of a label, and a size`);
    this.usesSmallData ??= /%gp_?rel/.test(head.origin.file.text);
    const isSmall = isExtern || (this.usesSmallData && size <= LARGEST_SMALL);
    this.names.commons.push({ name, size, alignment: alignment || 1, isSmall });
  }

  protected override readOperands(
    written: readonly Token[],
    at: number,
    signs: Signs,
    forms: readonly Form[],
  ): Operand[] {
    const operator = written.find((token, i) => token.kind === "parameter" && written[i + 1]?.text === "(");
    const tokens = written
      .filter((token) => token !== operator)
      .map((token, i) => (i > at ? this.names.plain(token) : token));
    const operands = super.readOperands(tokens, at, signs, forms);
    const last = operands.at(-1);
    const relocate = (value: Operand): Operand => relocated(operator!, value, this.assembly, this.linker);
    if (!last) return operands;
    if (operator) {
      if (written.some(({ text }) => text === "_gp_disp")) this.displacement = operands[0]!.value;
      return operands.with(operands.length - 1, last.inner ? { ...last, inner: relocate(last.inner) } : relocate(last));
    }
    // PIC code finds $gp from its own address in $t9, which a hand-written caller does not set.
    const addsT9 = forms[0]!.name === "addu" && /^\$(?:25|t9)$/.test(last.first.text);
    if (addsT9 && operands[1]?.value === this.displacement) {
      this.displacement = undefined;
      return operands.with(operands.length - 1, { ...last, value: ZERO });
    }
    if (!last.unresolved || !forms.some(({ parameters }) => parameters.at(-1)?.kind === "label")) return operands;
    this.linker.called.add(last.first.text);
    return operands.with(operands.length - 1, { ...last, kind: "label" });
  }
}

function otherCode(token: Token, name = token.text): Refusal {
  const message = `this code is for ${quote(name)}, which is not the processor here`;
  const hint = "Compile for MIPS32 Release 2 or earlier, with `-mfp32` or `-mfpxx`.";
  return new Refusal("other-processor", token, message, hint);
}
