import { CircleX, Info, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import type { Problem } from "../../language/problems.js";
import { PlaceLink } from "../controls/buttons.js";
import { ProblemText, Paragraph } from "../controls/prose.js";
import { problems } from "../state/run.js";

const SIGNS: Record<Problem["severity"], () => JSX.Element> = {
  error: () => <CircleX size={16} aria-label="Error" />,
  warning: () => <TriangleAlert size={16} aria-label="Warning" />,
  note: () => <Info size={16} aria-label="Note" />,
};

export function ProblemsPanel(): JSX.Element {
  if (problems.value.length === 0) return <p class="empty">No problems.</p>;
  return (
    <ul class="body problems" aria-label="Problems">
      {problems.value.map((problem) => (
        <li class={problem.severity}>
          {SIGNS[problem.severity]()}
          <div>
            <ProblemText problem={problem} />
            {problem.trail
              .filter(({ kind }) => kind !== "include")
              .map(({ text }) => (
                <Paragraph class="faint" text={text} />
              ))}
          </div>
          {problem.range && <PlaceLink place={problem.range} />}
        </li>
      ))}
    </ul>
  );
}
