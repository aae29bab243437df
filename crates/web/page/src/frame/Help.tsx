/** The hints for a first visit, and the list of keys. */

import { Eye, History, Mouse, Rotate3d, SquareDashed } from "lucide-preact";
import type { JSX } from "preact";
import { hasSeenHints } from "../state/preferences";
import { is3d } from "../state/view";
import { closeDialog } from "../state/workspace";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { shortcutsFor } from "./shortcuts";

const HINTS = [
  [Mouse, "Look around", "Drag to move, and scroll to zoom."],
  [Rotate3d, "See it in 3D", "Click the map to go there. Then drag with the right button to turn."],
  [SquareDashed, "Select", "Take a tool on the left, and drag over blocks or chunks."],
  [Eye, "Change", "Choose an edit on the right. You see it before it is applied."],
  [History, "Take it back", "There is nothing to save, and any edit can be undone later."],
] as const;

export function Hints(): JSX.Element | null {
  const dismiss = (): void => {
    hasSeenHints.value = true;
  };
  return hasSeenHints.value ? null : (
    <aside class="card stack hints" aria-label="Getting started">
      {HINTS.map(([Icon, title, text]) => (
        <p key={title} class="row">
          <Icon size={18} />
          <span class="lines">
            <strong>{title}</strong>
            <span class="muted">{text}</span>
          </span>
        </p>
      ))}
      <div class="row">
        <span class="grow muted">
          <kbd>?</kbd> lists the keys
        </span>
        <Button kind="primary" onClick={dismiss}>
          Got it
        </Button>
      </div>
    </aside>
  );
}

export function Keys(): JSX.Element {
  const showHints = (): void => {
    hasSeenHints.value = false;
    closeDialog();
  };
  const footer = (
    <>
      <a class="grow" href="licences.txt" target="_blank" rel="noreferrer">
        Licences of the page's libraries
      </a>
      <Button onClick={showHints}>Show the hints again</Button>
    </>
  );
  return (
    <Dialog title="Keys" footer={footer} onClose={closeDialog}>
      <div class="keys">
        {Object.entries(shortcutsFor(is3d.value)).map(([group, shortcuts]) => (
          <section key={group} class="stack">
            <h3>{group}</h3>
            {shortcuts.map(({ label, shown }) => (
              <p key={label} class="row">
                <span class="grow">{label}</span>
                {shown.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
