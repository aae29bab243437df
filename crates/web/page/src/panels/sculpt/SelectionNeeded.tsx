import type { JSX } from "preact";
import { selection } from "../../state/selection";
import { Notice } from "../../ui/feedback";

export function SelectionNeeded(): JSX.Element | null {
  return selection.value ? null : (
    <Notice tone="warning">Drag over the world to select where it should act.</Notice>
  );
}
