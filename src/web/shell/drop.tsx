// Files that are dragged over the page.
import { useSignal } from "@preact/signals";
import { FilePlus, FolderOpen, type LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { openFiles } from "../state/opening.js";
import { addFiles, project } from "../state/project.js";
import { takeDropped, type FileTaker } from "../state/transfer.js";

export function Drop(): JSX.Element | null {
  const over = useSignal<"open" | "add" | undefined>(undefined);
  useEffect(() => {
    const onEnter = ({ dataTransfer }: DragEvent): void => {
      if (dataTransfer?.types.includes("Files")) over.value ??= "open";
    };
    addEventListener("dragenter", onEnter);
    return () => removeEventListener("dragenter", onEnter);
  }, []);
  if (!over.value) return null;

  const zone = (name: "open" | "add", use: FileTaker, Icon: LucideIcon, text: string): JSX.Element => (
    <div
      class={over.value === name ? "over" : ""}
      onDragOver={(event) => (event.preventDefault(), (over.value = name))}
      onDrop={(event) => {
        event.preventDefault();
        over.value = undefined;
        void takeDropped(event.dataTransfer!, use);
      }}
    >
      <p>
        <Icon size={32} />
        {text}
      </p>
    </div>
  );
  return (
    <div
      class="drop"
      onClick={() => (over.value = undefined)}
      onDragLeave={({ relatedTarget }) => relatedTarget ?? (over.value = undefined)}
    >
      {zone("open", openFiles, FolderOpen, "Open as a new program")}
      {zone("add", addFiles, FilePlus, `Add to “${project.value.name}”`)}
    </div>
  );
}
