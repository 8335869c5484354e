// A program that seeds one random stream and draws from another is not as repeatable as its author thinks.
import { A0 } from "../../isa/registers.js";
import { listOf } from "../../program/diagnostic.js";
import type { Service } from "../../syscalls/service.js";
import type { StepPlan } from "../plan.js";
import { NOWHERE } from "../shadow.js";
import type { CheckContext } from "../context.js";

const MOST_LISTED = 4;

export class Seeds {
  private readonly seeded = new Set<number>();
  private firstSite = NOWHERE;

  constructor(private readonly context: CheckContext) {}

  beforeSyscall(service: Service, plan: StepPlan): void {
    const { machine, flow, findings, shadow } = this.context;
    const stream = machine.registers[A0]!;
    if (service.stream === "seeds") {
      if (this.seeded.size === 0) this.firstSite = plan.address;
      this.seeded.add(stream);
    }
    if (service.stream !== "draws" || this.seeded.size === 0 || this.seeded.has(stream) || plan.strayed) return;
    plan.strayed = true;
    findings.add("unseeded", findings.place(plan.address), [plan.address], () => {
      const writer = shadow.writers[A0]!;
      const bySyscall = flow.effectsAt(writer)?.isSyscall;
      const streams = [...this.seeded].map(String);
      const which =
        streams.length > MOST_LISTED
          ? "other streams"
          : `stream${streams.length > 1 ? "s" : ""} ${listOf(streams, "and")}`;
      return {
        message: `this draws from random stream ${stream}, which has no seed`,
        origins: [
          `The program seeded ${which}, at ${findings.place(this.firstSite)}.`,
          writer === NOWHERE
            ? undefined
            : `$a0 chooses the stream, and was set ${bySyscall ? "by the syscall " : ""}at ${findings.place(writer)}.`,
        ],
        hint: `Put \`li $a0, ${streams[0]}\` before each draw: syscalls 41 and 42 leave their result in $a0.`,
      };
    });
  }
}
