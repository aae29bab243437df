/** The camera of a 3D view. Screen positions are in CSS pixels, and angles in degrees. */

import { MathUtils, Ray, Vector3 } from "three";
import { MAX_PITCH, type Orbit } from "../state/view";

export const FIELD_OF_VIEW = 50;

const NEAREST_SHOWN = 0.05;

export type Pixel = [x: number, y: number];

export interface Size {
  width: number;
  height: number;
}

/** All of this is in doubles, so it stays exact at the world's edge. */
export class Viewpoint {
  readonly orbit: Orbit;
  readonly size: Size;
  readonly focus: Vector3;
  readonly eye: Vector3;
  readonly forward: Vector3;
  readonly right: Vector3;
  readonly up: Vector3;
  /** The pixels that one block covers at a depth of one block. */
  readonly #focalLength: number;

  constructor(orbit: Orbit, size: Size) {
    const [yaw, pitch] = [MathUtils.degToRad(orbit.yaw), MathUtils.degToRad(orbit.pitch)];
    this.orbit = orbit;
    this.size = size;
    this.focus = new Vector3(...orbit.focus);
    this.forward = new Vector3(Math.sin(yaw), -Math.tan(pitch), -Math.cos(yaw)).normalize();
    this.right = new Vector3(Math.cos(yaw), 0, Math.sin(yaw));
    this.up = this.right.clone().cross(this.forward);
    this.eye = this.focus.clone().addScaledVector(this.forward, -orbit.distance);
    this.#focalLength = size.height / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
  }

  get centre(): Pixel {
    return [this.size.width / 2, this.size.height / 2];
  }

  /** Forward along the ground. */
  get ahead(): Vector3 {
    return new Vector3(this.right.z, 0, -this.right.x);
  }

  rayAt([x, y]: Pixel): Ray {
    const direction = this.forward
      .clone()
      .multiplyScalar(this.#focalLength)
      .addScaledVector(this.right, x - this.centre[0])
      .addScaledVector(this.up, this.centre[1] - y);
    return new Ray(this.eye, direction.normalize());
  }

  /** Where a point appears, unless it is behind the camera. */
  toScreen(point: Vector3): Pixel | undefined {
    const offset = point.clone().sub(this.eye);
    const depth = offset.dot(this.forward);
    const scale = this.#focalLength / depth;
    const [x, y] = this.centre;
    return depth < NEAREST_SHOWN
      ? undefined
      : [x + offset.dot(this.right) * scale, y - offset.dot(this.up) * scale];
  }

  moved(offset: Vector3): Orbit {
    return { ...this.orbit, focus: this.focus.clone().add(offset).toArray() };
  }

  /** Turns so that `pivot` keeps its place on the screen. */
  turned(pivot: Vector3, right: number, down: number): Orbit {
    const yaw = MathUtils.euclideanModulo(this.orbit.yaw + right, 360);
    const pitch = MathUtils.clamp(this.orbit.pitch + down, -MAX_PITCH, MAX_PITCH);
    const next = new Viewpoint({ ...this.orbit, yaw, pitch }, this.size);
    const [offset, focus] = [this.focus.clone().sub(pivot), pivot.clone()];
    for (const axis of ["right", "up", "forward"] as const) {
      focus.addScaledVector(next[axis], offset.dot(this[axis]));
    }
    return { ...next.orbit, focus: focus.toArray() };
  }

  /** Multiplies the distance to `anchor`, which keeps its place on the screen. */
  scaled(anchor: Vector3, factor: number): Orbit {
    const focus = anchor.clone().lerp(this.focus, factor).toArray();
    return { ...this.orbit, focus, distance: this.orbit.distance * factor };
  }

  /** The same picture, with the focus at another distance. */
  focusedAt(distance: number): Orbit {
    const focus = this.eye.clone().addScaledVector(this.forward, distance).toArray();
    return { ...this.orbit, focus, distance };
  }
}

/** The distance from which a ball of this radius fills the view's height. */
export function distanceToFit(radius: number): number {
  return radius / Math.sin(MathUtils.degToRad(FIELD_OF_VIEW / 2));
}
