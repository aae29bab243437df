/** Lets a file be dropped anywhere on the page. */

import { useSignal } from "@preact/signals";
import { FileDown } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { openDropped } from "../state/files";
import { Empty } from "../ui/feedback";

export function DropTarget(): JSX.Element | null {
  const isOver = useSignal(false);
  useEffect(() => {
    const controller = new AbortController();
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) {
        return;
      }
      // Otherwise the browser would leave the page to show the file.
      event.preventDefault();
      isOver.value =
        event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
      const file = event.dataTransfer.files[0];
      if (event.type === "drop" && file) {
        void openDropped(file);
      }
    };
    for (const name of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(name, follow, { signal: controller.signal });
    }
    return () => controller.abort();
  }, []);
  return isOver.value ? (
    <div class="map-notice drop-target">
      <Empty icon={FileDown} title="Drop the file">
        A schematic is pasted, and a picture shapes the selected ground.
      </Empty>
    </div>
  ) : null;
}
