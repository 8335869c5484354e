import { CircleX, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { PlaceLink } from "../controls/buttons.js";
import { Advice, Prose } from "../controls/prose.js";
import { problems } from "../state/run.js";

export function Problems(): JSX.Element {
  if (problems.value.length === 0) return <p class="empty">No problems.</p>;
  return (
    <ul class="body problems" aria-label="Problems">
      {problems.value.map((problem) => (
        <li class={problem.severity}>
          {problem.severity === "error" ? (
            <CircleX size={16} aria-label="Error" />
          ) : (
            <TriangleAlert size={16} aria-label="Warning" />
          )}
          <div>
            <Advice problem={problem} />
            {problem.trail.map((line) => (
              <p class="faint">
                <Prose text={line} />
              </p>
            ))}
          </div>
          {problem.place && <PlaceLink place={problem.place} />}
        </li>
      ))}
    </ul>
  );
}
