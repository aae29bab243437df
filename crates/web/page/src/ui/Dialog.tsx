import { X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./controls";

interface Props {
  title: string;
  /** Shown in place of the title. */
  header?: ComponentChildren;
  footer?: ComponentChildren;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is rendered. */
export function Dialog({ title, header, footer, onClose, children }: Props): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.setAttribute("closedby", "any");
    dialog?.showModal();
    dialog?.querySelector("input")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} class="card" aria-label={title} onCancel={onClose}>
      <header class="row">
        {header ?? <h2 class="grow">{title}</h2>}
        <IconButton icon={X} label="Close" shortcut="Esc" onClick={onClose} />
      </header>
      <div class="dialog-body stack">{children}</div>
      {footer && <footer class="row">{footer}</footer>}
    </dialog>
  );
}
