// The settings of a run, as options. The flags that commander gives back have the settings' own names.
import { InvalidArgumentError, Option, type Command } from "commander";
import { isKnownEncoding } from "../../assembler/files/encoding.js";
import { closest, didYouMean } from "../../assembler/suggest.js";
import { CHECKS, isCheckName } from "../../checks/names.js";
import { BITMAP_FORM, flawIn, parseBitmap } from "../../program/bitmap.js";
import { DEVICE_NAMES, isDeviceName, NO_DEVICES, type DeviceName } from "../../program/devices.js";
import { countOf, listOf } from "../../program/diagnostic.js";
import {
  choicesOf,
  entriesOf,
  seedOf,
  SETTINGS,
  type Setting,
  type SettingName,
  type Phase,
} from "../../program/settings.js";

const CHECK_NAMES = Object.keys(CHECKS);

export function withSettings(command: Command, stage: Phase, except?: SettingName): Command {
  for (const [name, { option }] of entriesOf(stage)) if (option && name !== except) command.addOption(optionFor(name));
  return command;
}

/** `ownHelp` is for a command in which the setting does something more particular. */
export function optionFor(name: SettingName, ownHelp?: string): Option {
  const setting: Setting = SETTINGS[name];
  const [usage, help] = setting.option!;
  const usualHelp = setting.kind === "checks" ? `${help}: ${CHECK_NAMES.join(", ")}` : help;
  const option = new Option(usage, ownHelp ?? usualHelp);
  option.attributeName = () => name;
  if (setting.needs) option.implies({ [setting.needs]: true });
  switch (setting.kind) {
    case "flag":
    case "file":
      return option;
    case "choice":
      return option.choices(choicesOf(setting)).default(choicesOf(setting)[0]);
    case "count":
      return option.argParser(parseCount);
    case "seed":
      return option.argParser(parseSeed);
    case "encoding":
      return option.argParser(checkEncoding);
    case "bitmap":
      return option.argParser(checkBitmap);
    case "words":
      return option.argParser(addWords);
    case "checks":
      return option.argParser(addChecks);
    case "devices":
      return option.argParser(addDevices);
    case "definitions":
      return option.argParser(addDefinition);
  }
}

export function parseCount(text: string): number {
  const count = countOf(text);
  if (count !== undefined) return count;
  throw new InvalidArgumentError("It must be a whole number, 0 or more.");
}

export function parsePositive(text: string): number {
  const count = countOf(text);
  if (count) return count;
  throw new InvalidArgumentError("It must be a whole number, 1 or more.");
}

export function timeoutOption(): Option {
  return new Option("--timeout <seconds>", "the limit on real time for each case").argParser(parsePositive).default(60);
}

function parseSeed(text: string): bigint {
  const seed = seedOf(text);
  if (seed !== undefined) return seed;
  throw new InvalidArgumentError("It must be a whole number.");
}

function checkEncoding(name: string): string {
  if (isKnownEncoding(name)) return name;
  throw new InvalidArgumentError("Encodings have names such as windows-1250, gbk and shift_jis.");
}

function checkBitmap(text: string): string {
  const setup = parseBitmap(text);
  const flaw = setup ? flawIn(setup) : `Write it as ${BITMAP_FORM}. For $gp, write gp.`;
  if (flaw) throw new InvalidArgumentError(flaw);
  return text;
}

export const addAnother = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

function addWords(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((word) => word.trim())];
}

function addChecks(text: string, earlier: readonly string[] | undefined): string[] {
  const names = addWords(text, earlier);
  const unknown = names.find((name) => !isCheckName(name));
  if (unknown === undefined) return names;
  throw new InvalidArgumentError(
    didYouMean(closest(unknown, CHECK_NAMES)) ?? `The checks are ${CHECK_NAMES.join(", ")}.`,
  );
}

function addDevices(text: string, earlier: readonly DeviceName[] | undefined): DeviceName[] {
  if (text === NO_DEVICES) return [];
  const names = addWords(text, earlier);
  const unknown = names.find((name) => !isDeviceName(name));
  if (unknown === undefined) return names.filter(isDeviceName);
  throw new InvalidArgumentError(
    didYouMean(closest(unknown, DEVICE_NAMES)) ??
      `Give any of ${listOf(DEVICE_NAMES, "and")}, with commas between them, or ${NO_DEVICES} alone.`,
  );
}

function addDefinition(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const [, name, value] = /^([^\s=\d][^\s=]*)=(.*\S.*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it like -D SIZE=10.");
  return { ...earlier, [name]: value };
}
