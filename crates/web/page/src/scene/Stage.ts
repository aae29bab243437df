/** A canvas that draws blocks: its renderer, its sky and its atlas. */

import { signal } from "@preact/signals";
import {
  ColorManagement,
  GLSL3,
  LinearSRGBColorSpace,
  Mesh,
  NearestFilter,
  NearestMipmapLinearFilter,
  PerspectiveCamera,
  PlaneGeometry,
  RawShaderMaterial,
  Scene,
  Texture,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Atlas } from "../state/look";
import type { Uniforms } from "./materials";
import { SKY_FRAGMENT, SKY_VERTEX } from "./shaders";
import { FIELD_OF_VIEW, type Viewpoint } from "./Viewpoint";

// The game multiplies colours as sRGB values, so nothing is converted.
ColorManagement.enabled = false;

const MAX_PIXEL_RATIO = 2;
/** How far beyond the focus things are still drawn, in blocks. */
const DEPTH_BEYOND_FOCUS = 1000;

export const NO_WEBGL =
  "This browser has no WebGL 2, which 3D needs. Turn on its hardware acceleration, or use the map.";

export type Sky = readonly [horizon: string, zenith: string];

export class Stage {
  readonly scene = new Scene();
  /** Whether the browser has taken the context away. It usually gives it back. */
  readonly isLost = signal(false);

  readonly #uniforms: Uniforms;
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  #size = "";

  /** Gives `undefined` in a browser without WebGL 2. */
  static on(canvas: HTMLCanvasElement, uniforms: Uniforms): Stage | undefined {
    const context = canvas.getContext("webgl2", { alpha: false, antialias: true });
    return context ? new Stage(canvas, context, uniforms) : undefined;
  }

  private constructor(
    canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
    uniforms: Uniforms,
  ) {
    this.#uniforms = uniforms;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.outputColorSpace = LinearSRGBColorSpace;
    for (const name of ["webglcontextlost", "webglcontextrestored"]) {
      canvas.addEventListener(name, () => {
        this.isLost.value = context.isContextLost();
      });
    }
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: SKY_VERTEX,
      fragmentShader: SKY_FRAGMENT,
      uniforms,
      depthWrite: false,
    });
    const sky = new Mesh(new PlaneGeometry(2, 2), material);
    // After the opaque blocks, so that only the pixels between them are computed.
    Object.assign(sky, { frustumCulled: false, renderOrder: 1 });
    this.scene.add(sky);
  }

  render(view: Viewpoint, atlas: Atlas | undefined, [horizon, zenith]: Sky): void {
    if (this.isLost.value) {
      return;
    }
    this.#resize(view);
    this.#useAtlas(atlas);
    this.#uniforms.horizon.value.set(horizon);
    this.#uniforms.zenith.value.set(zenith);
    const [camera, { distance }] = [this.#camera, view.orbit];
    camera.aspect = view.size.width / view.size.height;
    camera.near = Math.max(0.1, distance / 200);
    camera.far = 2 * distance + DEPTH_BEYOND_FOCUS;
    camera.updateProjectionMatrix();
    camera.position.copy(view.eye);
    camera.lookAt(new Vector3().addVectors(view.eye, view.forward));
    this.#renderer.render(this.scene, camera);
  }

  /** Frees all that the graphics card holds for it. A browser allows only a few contexts. */
  dispose(): void {
    this.#uniforms.atlas.value?.dispose();
    // Materials and shapes that outlive the renderer would otherwise keep it in memory.
    this.scene.traverse((object) => {
      if (object instanceof Mesh) {
        object.geometry.dispose();
        object.material.dispose();
      }
    });
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  #resize({ size: { width, height } }: Viewpoint): void {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const size = [width, height, ratio].join();
    if (size !== this.#size) {
      this.#size = size;
      this.#renderer.setDrawingBufferSize(width, height, ratio);
    }
  }

  #useAtlas(atlas: Atlas | undefined): void {
    const uniforms = this.#uniforms;
    if (atlas === undefined || uniforms.atlas.value?.image === atlas.image) {
      return;
    }
    uniforms.atlas.value?.dispose();
    uniforms.atlas.value = Object.assign(new Texture(atlas.image), {
      magFilter: NearestFilter,
      minFilter: NearestMipmapLinearFilter,
      flipY: false,
      needsUpdate: true,
    });
    [uniforms.cell.value, uniforms.columns.value] = [atlas.cell, atlas.columns];
  }
}
