/** The materials that blocks are drawn with, and the values that they share. */

import {
  Color,
  GLSL3,
  RawShaderMaterial,
  type Texture,
  Uniform,
  Vector2,
  Vector3,
  Vector4,
} from "three";
import { COLOURS } from "../map/colours";
import type { Materials } from "./Batch";
import { BLOCK_FRAGMENT, BLOCK_VERTEX, MAX_DABS } from "./shaders";

/** A colour of the form `#rrggbb`, with an alpha. */
export function rgba(colour: string, alpha: number): Vector4 {
  return new Vector4(...new Color(colour).toArray(), alpha);
}

/** The shaders say what each is. */
export function createUniforms() {
  return {
    horizon: new Uniform(new Color()),
    zenith: new Uniform(new Color()),
    atlas: new Uniform<Texture | null>(null),
    cell: new Uniform(1),
    columns: new Uniform(1),
    fogCentre: new Uniform(new Vector2()),
    fogRange: new Uniform(new Vector2(1e8, 2e8)),
    changedColour: new Uniform(new Color(COLOURS.changed)),
    removedColour: new Uniform(new Color(COLOURS.deleted)),
    boxMin: new Uniform(new Vector3()),
    boxMax: new Uniform(new Vector3()),
    boxColour: new Uniform(new Vector4()),
    dabs: new Uniform(Array.from({ length: MAX_DABS }, () => new Vector3())),
    dabCount: new Uniform(0),
    brushRadius: new Uniform(0),
    brushWeights: new Uniform(new Vector3()),
  };
}

export type Uniforms = ReturnType<typeof createUniforms>;

/** For blocks that are not in the world, but are drawn over it in a colour. */
interface Overlay {
  wash: Vector4;
  opacity: number;
}

export function blockMaterials(shared: Uniforms, overlay?: Overlay): Materials {
  const uniforms = {
    ...shared,
    ...(overlay && { boxColour: new Uniform(new Vector4(0, 0, 0, 0)) }),
    wash: new Uniform(overlay?.wash ?? new Vector4(0, 0, 0, 0)),
    opacity: new Uniform(overlay?.opacity ?? 1),
  };
  const common = {
    glslVersion: GLSL3,
    vertexShader: BLOCK_VERTEX,
    fragmentShader: BLOCK_FRAGMENT,
    uniforms,
    // An overlay's faces often lie exactly on the world's.
    polygonOffset: overlay !== undefined,
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -2,
  };
  return {
    opaque: new RawShaderMaterial(common),
    translucent: new RawShaderMaterial({
      ...common,
      defines: { TRANSLUCENT: "" },
      transparent: true,
      depthWrite: false,
    }),
  };
}
