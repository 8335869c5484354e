// Every form of every instruction. The first that fits wins, so machine instructions come first and additions last.
import { MARS_INSTRUCTIONS } from "../../isa/table.js";
import type { Dialect } from "../../program/dialect.js";
import { ADDED_NAMES, additionsTo } from "./additions.js";
import { ADDRESS_FORMS } from "./addresses.js";
import { ARITHMETIC_FORMS } from "./arithmetic.js";
import { COMPARISON_FORMS } from "./comparisons.js";
import { EXTENSION_NAMES, extensionForms } from "./extensions.js";
import { machineForms, type Choice, type Form, type FormOutput } from "./form.js";
import { gnuForms } from "./gnu.js";
import { spimForms } from "./spim.js";

const PSEUDO_FORMS = [...ARITHMETIC_FORMS, ...COMPARISON_FORMS, ...ADDRESS_FORMS];
const MARS_NAMES = new Set([...MARS_INSTRUCTIONS, ...PSEUDO_FORMS].map(({ name }) => name));

export const MNEMONICS: readonly string[] = [...new Set([...MARS_NAMES, ...EXTENSION_NAMES, ...ADDED_NAMES])];

/** A name's forms are made when it is first met. Making them all would take a tenth of a short run. */
const BY_NAME = new Map<string, readonly Form[] | undefined>();
for (const name of MNEMONICS) BY_NAME.set(name, undefined);

export function formsOf(chosen: Choice): Form[] {
  const marsForms = [...MARS_INSTRUCTIONS.filter(chosen).flatMap(machineForms), ...PSEUDO_FORMS.filter(chosen)];
  return [...marsForms, ...extensionForms(chosen), ...additionsTo(marsForms, chosen)];
}

export function formsNamed(mnemonic: string): readonly Form[] | undefined {
  const made = BY_NAME.get(mnemonic);
  if (made !== undefined) return made;
  const wanted = mnemonic.toLowerCase();
  const isWanted: Choice = ({ name }) => name === wanted;
  if (BY_NAME.has(wanted) && !BY_NAME.get(wanted)) BY_NAME.set(wanted, formsOf(isWanted));
  return BY_NAME.get(wanted);
}

/** `formsNamed` for one assembly: a dialect's own expansions come before the common ones. */
export function formsIn(
  { expansions }: Dialect,
  { delaySlots, isa }: Pick<FormOutput, "delaySlots" | "isa">,
): typeof formsNamed {
  if (expansions === "mars") return formsNamed;
  const own = new Map<string, readonly Form[]>();
  for (const form of (expansions === "gnu" ? gnuForms(isa !== "r2000") : spimForms(delaySlots)).toReversed())
    own.set(form.name, [form, ...(own.get(form.name) ?? formsNamed(form.name) ?? [])]);
  return (mnemonic) => own.get(mnemonic.toLowerCase()) ?? formsNamed(mnemonic);
}

export function isMarsMnemonic(name: string): boolean {
  return MARS_NAMES.has(name.toLowerCase());
}

/** Programs use names such as `ext` and `end` for labels, so those count only where a label cannot stand. */
export function reservedFormsNamed(mnemonic: string): readonly Form[] | undefined {
  const forms = formsNamed(mnemonic);
  if (!forms) return undefined;
  const { name, isCommonWord } = forms[0]!;
  return isCommonWord || (!MARS_NAMES.has(name) && EXTENSION_NAMES.includes(name)) ? undefined : forms;
}
