// Every form of every instruction. The first that fits wins, so machine instructions come first and additions last.
import { INSTRUCTIONS } from "../../isa/table.js";
import { additionsTo } from "./additions.js";
import { ADDRESS_FORMS } from "./addresses.js";
import { ARITHMETIC_FORMS } from "./arithmetic.js";
import { COMPARISON_FORMS } from "./comparisons.js";
import { machineForms, type Form } from "./form.js";

const MARS_FORMS = [...INSTRUCTIONS.flatMap(machineForms), ...ARITHMETIC_FORMS, ...COMPARISON_FORMS, ...ADDRESS_FORMS];

export const FORMS: readonly Form[] = [...MARS_FORMS, ...additionsTo(MARS_FORMS)];

const BY_NAME = new Map<string, Form[]>();
for (const form of FORMS) {
  if (!BY_NAME.has(form.name)) BY_NAME.set(form.name, []);
  BY_NAME.get(form.name)!.push(form);
}

export const MNEMONICS: readonly string[] = [...BY_NAME.keys()];

export function formsNamed(mnemonic: string): readonly Form[] | undefined {
  return BY_NAME.get(mnemonic) ?? BY_NAME.get(mnemonic.toLowerCase());
}

export function isMarsMnemonic(name: string): boolean {
  return (formsNamed(name)?.[0]?.status ?? "addition") !== "addition";
}
