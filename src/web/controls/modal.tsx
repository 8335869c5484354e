import { X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./buttons.js";

interface ModalProps {
  readonly title: string;
  readonly kind?: string;
  /** At Escape, or the cross. */
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

export function Modal({ title, kind = "", onClose, children }: ModalProps): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    const first = dialog.querySelector<HTMLElement>("input, select, .primary");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    // Closing it, before it is removed, gives the focus back.
    return () => dialog.close();
  }, []);
  return (
    <dialog ref={ref} class={kind} aria-label={title} onCancel={(event) => (event.preventDefault(), onClose())}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

/** For a form's `onSubmit`. It is given the text of the form's first field. */
export function submitting(use: (value: string) => void): (event: Event & { currentTarget: HTMLFormElement }) => void {
  return (event) => {
    event.preventDefault();
    use(event.currentTarget.querySelector("input")?.value ?? "");
  };
}
