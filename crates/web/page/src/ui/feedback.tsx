/** How the page shows results, errors, waiting and the absence of anything to show. */

import {
  CircleAlert,
  CircleCheck,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import type { Reply } from "../api/replies";
import { capitalised } from "../format";
import { ICON_SIZE } from "./controls";

const ICONS = { success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

/** A text of the program's, in which backticks mark code. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]*)`/);
  return (
    <>
      {parts.map((part, index) =>
        index % 2 === 1 ? <code key={String(index)}>{part}</code> : part,
      )}
    </>
  );
}

interface NoticeProps {
  tone: keyof typeof ICONS;
  children: ComponentChildren;
}

export function Notice({ tone, children }: NoticeProps): JSX.Element {
  const Icon = ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon size={ICON_SIZE} />
      <div class="grow">{typeof children === "string" ? <Prose text={children} /> : children}</div>
    </div>
  );
}

export function Warnings({ of }: { of: Reply | undefined }): JSX.Element {
  return (
    <>
      {of?.warnings?.map((warning) => (
        <Notice key={warning} tone="warning">
          {capitalised(warning)}
        </Notice>
      ))}
    </>
  );
}

/** The error of a reply, if it has one. */
export function Failure({ of }: { of: Reply | undefined }): JSX.Element | null {
  return of?.ok === false ? <Notice tone="error">{capitalised(of.message)}</Notice> : null;
}

/** A whole reply, in the shell's words. */
export function Outcome({ of }: { of: Reply | undefined }): JSX.Element {
  return (
    <>
      {of?.ok && <Notice tone="success">{of.message}</Notice>}
      <Failure of={of} />
      <Warnings of={of} />
    </>
  );
}

export function Spinner({ size = ICON_SIZE }: { size?: number }): JSX.Element {
  return <LoaderCircle class="spinner" size={size} role="img" aria-label="Loading" />;
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <Icon size={28} strokeWidth={1.5} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Swatch({ colour }: { colour: string }): JSX.Element {
  return <span class="swatch" style={{ background: colour }} />;
}
