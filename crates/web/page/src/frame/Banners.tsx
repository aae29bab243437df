/** What the user must know of the program, the world and the map. */

import { useSignal } from "@preact/signals";
import { Eye, Lock, type LucideIcon, MapPinOff, TriangleAlert, Unplug, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { capitalised } from "../format";
import { values } from "../map/overlays";
import { tiles } from "../map/terrain";
import { sceneError } from "../scene/WorldScene";
import { indexResource, mapIndex } from "../state/layers";
import { connection, isServer, program, world } from "../state/program";
import { changes } from "../state/selection";
import { is3d } from "../state/view";
import { ICON_SIZE, IconButton } from "../ui/controls";
import { Empty } from "../ui/feedback";

interface BannerProps {
  icon: LucideIcon;
  tone: "error" | "warning" | "plain";
  onClose?: () => void;
  children: ComponentChildren;
}

function Banner({ icon: Icon, tone, onClose, children }: BannerProps): JSX.Element {
  return (
    <div class={`notice banner ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon size={ICON_SIZE} />
      <p class="grow">{children}</p>
      {onClose && <IconButton icon={X} size={14} label="Hide this warning" onClick={onClose} />}
    </div>
  );
}

export function Banners(): JSX.Element {
  const isWarned = useSignal(false);
  if (connection.value === "gone") {
    return (
      <Banner icon={Unplug} tone="error">
        <strong>Chunkwright is not running.</strong> Every edit that you applied is saved. Run{" "}
        <code>chunkwright {isServer.value ? "serve --web" : "open"}</code> to go on.
      </Banner>
    );
  }
  const problem =
    world.value?.problem ??
    indexResource.value.error ??
    (is3d.value ? sceneError.value : (tiles.error.value ?? values.error.value));
  const hideWarning = (): void => {
    isWarned.value = true;
  };
  return (
    <>
      {problem && (
        <Banner icon={TriangleAlert} tone="error">
          {capitalised(problem)}
        </Banner>
      )}
      {world.value?.isLocked && (
        <Banner icon={Lock} tone="warning">
          <strong>The game or another program has this world open.</strong> You can look and
          preview. To edit, leave the world there.
        </Banner>
      )}
      {program.value?.isReadOnly && (
        <Banner icon={Eye} tone="plain">
          <strong>Read-only.</strong> You can look and preview, and nothing will be changed.
        </Banner>
      )}
      {world.value?.isLockUnused && !program.value?.isReadOnly && !isWarned.value && (
        <Banner icon={TriangleAlert} tone="warning" onClose={hideWarning}>
          <strong>Close this world in the game before you edit.</strong> Minecraft before 1.16 does
          not show that it has a world open.
        </Banner>
      )}
    </>
  );
}

export function MapNotice(): JSX.Element | null {
  return mapIndex.value?.regions.length === 0 && changes.value === undefined ? (
    <div class="map-notice">
      <Empty icon={MapPinOff} title="This dimension has no chunks">
        The game generates them when a player comes here.
      </Empty>
    </div>
  ) : null;
}
