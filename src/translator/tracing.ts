// Has translated code write the machine's trace. An entry's place follows from the fuel, so nothing more is counted, and
// an instruction that is left to the interpreter after all is simply written again.
import type { Decoded } from "../isa/decode.js";
import { SP } from "../isa/registers.js";
import { AREA } from "../machine/storage.js";
import { INDEX_SHIFT, mayMoveStack, TAKEN, TRACE_VALUES } from "../machine/trace.js";
import type { Flow } from "./flow.js";
import { OP, type FunctionBody, type Local } from "./wasm.js";

export class TraceWriter {
  /** The offset that an entry would have for position 0. */
  private readonly origin: Local;

  constructor(
    private readonly body: FunctionBody,
    private readonly flow: Flow,
  ) {
    this.origin = body.local("i32");
    flow.beforeJump = () => {
      this.writeEntry(TAKEN);
      this.writeValue(AREA.callTop, 0);
    };
  }

  before(decoded: Decoded): void {
    const { body, flow } = this;
    body.push(0).access(OP.load, AREA.traceAtEmpty).push(flow.fuel).with(OP.shl, 2).op(OP.sub).set(this.origin);
    this.writeEntry(0);
    if (decoded.isLoad || decoded.isStore) this.writeValue(AREA.registers + 4 * decoded.rs, decoded.signed);
  }

  after(decoded: Decoded): void {
    if (this.flow.reachable && mayMoveStack(decoded)) this.writeValue(AREA.registers + 4 * SP, 0);
  }

  private writeEntry(flags: number): void {
    const { position } = this.flow;
    this.body
      .push(this.origin)
      .push((position << INDEX_SHIFT) | flags)
      .access(OP.store, 4 * position);
  }

  /** Registers are written through, so the buffer always has them. */
  private writeValue(source: number, addend: number): void {
    const offset = TRACE_VALUES - AREA.trace + 4 * this.flow.position;
    this.body.push(this.origin).push(0).access(OP.load, source).with(OP.add, addend).access(OP.store, offset);
  }
}
