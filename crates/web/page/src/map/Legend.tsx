import { X } from "lucide-preact";
import type { JSX } from "preact";
import { loggedChanges, overlayName } from "../state/layers";
import { IconButton } from "../ui/controls";
import { Swatch } from "../ui/feedback";
import { legend } from "./overlays";

export function Legend(): JSX.Element | null {
  if (legend.value === undefined) {
    return null;
  }
  const hide = (): void => {
    [overlayName.value, loggedChanges.value] = [undefined, undefined];
  };
  return (
    <section class="card legend" aria-label="Legend">
      <header class="row">
        <h3 class="grow">{legend.value.title}</h3>
        <IconButton icon={X} size={14} label="Hide the overlay" onClick={hide} />
      </header>
      <ul>
        {legend.value.entries.map(([label, colour]) => (
          <li key={label} class="row">
            <Swatch colour={colour} />
            {label}
          </li>
        ))}
      </ul>
    </section>
  );
}
