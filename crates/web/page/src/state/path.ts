/** A road or a river through the clicked points. */

import { computed, effect } from "@preact/signals";
import { line } from "../api/words";
import { announce } from "./commands";
import { log } from "./log";
import { pattern } from "./pattern";
import { points, pointsPurpose } from "./points";
import { preference } from "./preferences";

const MATERIALS = { road: "70%dirt_path,20%coarse_dirt,10%gravel", river: "water" };

export const pathKind = preference<"road" | "river" | "other">("pathKind", "road");
export const pathWidth = preference("pathWidth", 4);
export const pathDepth = preference("pathDepth", 3);
export const followsGround = preference("followsGround", true);

export const canBuildPath = computed(
  () => pointsPurpose.value === "path" && points.value.length >= 2,
);

const command = computed(() =>
  line(
    "//path",
    pathKind.value === "other" ? pattern.value : MATERIALS[pathKind.value],
    pathWidth.value,
    ...points.value.map((point) => point.join()),
    followsGround.value && "--ground",
    pathKind.value === "river" && `--carve ${pathDepth.value}`,
  ),
);

export function buildPath(): Promise<void> {
  return announce(command.value);
}

// The points stay while the path is only previewed, so that it can be tried with other settings.
effect(() => {
  const latest = log.value.at(-1);
  if (latest?.ok && latest.command === command.peek()) {
    points.value = [];
  }
});
