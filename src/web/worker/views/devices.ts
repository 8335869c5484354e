// The devices' registers, and those devices that have a drawing in the Devices tab.
import type { Session } from "../../../debugger/session.js";
import type { DeviceState, Register } from "../../../machine/devices/device.js";
import { DRAWN_DEVICES, type DeviceName } from "../../../program/devices.js";

export interface DeviceUse {
  readonly shown: readonly DeviceName[];
  readonly missing: readonly DeviceName[];
  readonly hasKeyboard: boolean;
  readonly hasKeypad: boolean;
}

export type ShownRegister = Register & { readonly isChanged: boolean };

export interface BenchDevice extends DeviceState {
  readonly name: DeviceName;
  readonly registers: readonly ShownRegister[];
}

export function deviceUse({ history }: Session): DeviceUse {
  const devices = history.runner.devices!;
  const { used, connected, missing } = devices;
  const inUse = used.filter((name) => connected.includes(name));
  return {
    shown: DRAWN_DEVICES.filter((name) => inUse.includes(name)),
    missing,
    hasKeyboard: inUse.includes("keyboard"),
    hasKeypad: inUse.includes("lab") && devices.stateOf("lab")!.keypad!.isScanned,
  };
}

export function deviceView({ history, changes }: Session, name: DeviceName): BenchDevice {
  const state = history.runner.devices!.stateOf(name);
  const registers = (state?.registers ?? []).map((register) => ({
    ...register,
    isChanged: changes.includes(register.address | 0, register.isByte ? 1 : 4),
  }));
  return { ...state, name, registers };
}
