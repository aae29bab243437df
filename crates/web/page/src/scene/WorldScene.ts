/** Everything that the 3D view of the world draws, put together for each frame. */

import { computed } from "@preact/signals";
import { Vector3 } from "three";
import { getResponse } from "../api/client";
import type { Bounds } from "../api/replies";
import { COLOURS } from "../map/colours";
import { CHUNK, cellOf } from "../map/viewport";
import { clip, ghostBounds, ghostPosition, skipsAir, takesEntities } from "../state/clipboard";
import { fetchAtlas, isPlain } from "../state/look";
import { dimensionId, previewId, worldPath } from "../state/program";
import { dependOn, resource } from "../state/resource";
import { brush, radius } from "../state/sculpting";
import { draftSolid, selectedSolid, selection } from "../state/selection";
import { is3d } from "../state/view";
import { highlight, tool } from "../state/workspace";
import { boxOf, middleOf } from "./boxes";
import { VIEW_RADIUS } from "./ChunkStore";
import { Entities } from "./Entities";
import { isBrushing, pointed, strokeBlocks } from "./gestures";
import { Lines, MARKS } from "./Lines";
import { ModelView } from "./ModelView";
import { blockMaterials, rgba } from "./materials";
import { readModel } from "./meshes";
import { listOutlines } from "./outlines";
import { Signs } from "./Signs";
import type { Sky, Stage } from "./Stage";
import { MAX_DABS } from "./shaders";
import type { Viewpoint } from "./Viewpoint";
import { centreOfView, entities, source, store, uniforms } from "./world";

const DAY: Sky = ["#cfe0f5", "#7fa9f0"];
const SKIES: Record<string, Sky> = {
  "minecraft:the_nether": ["#3d1512", "#1f0808"],
  "minecraft:the_end": ["#1c1628", "#0b0912"],
};

/** In blocks from the middle of the loaded chunks. It is complete before their ragged edge. */
const FOG_END = (VIEW_RADIUS - 1.2) * CHUNK;
const FOG_START = FOG_END - 40;

const atlas = resource((abort) => (is3d.value && worldPath.value ? fetchAtlas(abort) : undefined));

const pastedVersion = computed(() =>
  is3d.value && tool.value === "paste" ? clip.value?.version : undefined,
);

const ghost = resource((abort) =>
  pastedVersion.value === undefined
    ? undefined
    : readModel(getResponse("clip-mesh", { plain: isPlain.value }, abort)),
);

const selectedFaces = resource((abort) =>
  is3d.value && selection.value && selection.value.kind !== "cuboid"
    ? readModel(getResponse("selection-mesh", { plain: isPlain.value }, abort))
    : undefined,
);

export const isLoading = computed(
  () => store.isLoading.value || [atlas, ghost, selectedFaces].some((it) => it.value.isLoading),
);

export const sceneError = computed(
  () => store.error.value ?? atlas.value.error ?? ghost.value.error,
);

/** The box whose blocks are tinted, and its colour. */
function tintedBox(): [Bounds, string] | undefined {
  const solid = draftSolid.value ?? selectedSolid.value;
  if (highlight.value) {
    return [highlight.value, COLOURS.found];
  }
  if (ghostBounds.value && !skipsAir.value) {
    return [ghostBounds.value, COLOURS.deleted];
  }
  return solid?.shape === "box" && previewId.value === undefined
    ? [solid, COLOURS.selection]
    : undefined;
}

function setTint(eye: Vector3): void {
  const [bounds, colour] = tintedBox() ?? [];
  uniforms.boxColour.value.copy(rgba(colour ?? COLOURS.selection, bounds ? 0.25 : 0));
  if (bounds) {
    uniforms.boxMin.value.subVectors(boxOf(bounds).min, eye);
    uniforms.boxMax.value.subVectors(boxOf(bounds).max, eye);
  }
}

/** Shows the brush at the pointer, and along the stroke so far. */
function setBrush(eye: Vector3): void {
  const stride = Math.ceil(strokeBlocks.value.length / (MAX_DABS - 1));
  const trail = strokeBlocks.value.filter((_, index) => index % stride === 0);
  const dabs = isBrushing.value && pointed.value ? [...trail, pointed.value.block] : trail;
  for (const [index, dab] of dabs.entries()) {
    uniforms.dabs.value[index]?.subVectors(middleOf(dab), eye);
  }
  uniforms.dabCount.value = dabs.length;
  uniforms.brushRadius.value = brush.value ? radius.value + 0.5 : 1;
  uniforms.brushWeights.value.set(1, brush.value?.isColumn ? 0 : 1, 1);
}

export class WorldScene {
  readonly #stage: Stage;
  readonly #entities = new Entities();
  readonly #signs = new Signs();
  readonly #outlines = new Lines(MARKS);
  readonly #ghost = new ModelView(
    blockMaterials(uniforms, { wash: rgba(COLOURS.ghost, 0.22), opacity: 1 }),
  );
  readonly #selected = new ModelView(
    blockMaterials(uniforms, { wash: rgba(COLOURS.selection, 1), opacity: 0.35 }),
  );

  constructor(stage: Stage) {
    this.#stage = stage;
    stage.scene.add(
      store.group,
      this.#entities,
      this.#signs,
      this.#ghost,
      this.#selected,
      this.#outlines,
    );
    uniforms.fogRange.value.set(FOG_START, FOG_END);
  }

  draw(view: Viewpoint): void {
    const [{ eye }, centre] = [view, centreOfView(view)];
    store.require(cellOf(centre, CHUNK), source.value);
    dependOn(store.revision);
    store.group.visible = atlas.value.data !== undefined;
    uniforms.fogCentre.value.set(centre.x - eye.x, centre.z - eye.z);
    setTint(eye);
    setBrush(eye);
    this.#entities.show(entities.value, eye);
    this.#signs.show(
      store.chunks().flatMap((chunk) => chunk.signs),
      eye,
    );

    const position = ghost.value.data && ghostPosition(ghost.value.data);
    this.#ghost.show(ghost.value.data, eye, new Vector3(...(position ?? [])), takesEntities.value);
    this.#ghost.visible &&= position !== undefined;
    this.#selected.show(selectedFaces.value.data, eye);
    this.#selected.visible &&= !draftSolid.value && previewId.value === undefined;

    this.#outlines.replace(eye, () => listOutlines(this.#outlines, eye));
    this.#stage.render(view, atlas.value.data, SKIES[dimensionId.value] ?? DAY);
  }

  dispose(): void {
    this.#stage.dispose();
    store.clear();
  }
}
