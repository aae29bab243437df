/** The part of the world that the canvas shows. Screen positions are in CSS pixels. */

import { computed, signal } from "@preact/signals";
import type { Bounds } from "../api/replies";
import { type Camera, camera, type Point } from "../state/view";

export const CHUNK = 16;
export const REGION = 512;

/** A rectangle of the world, in blocks, with its far edges excluded. */
export interface Area {
  west: number;
  north: number;
  east: number;
  south: number;
}

export function areaOf({ min, max }: Bounds): Area {
  return { west: min[0], north: min[2], east: max[0] + 1, south: max[2] + 1 };
}

/** The square with these coordinates in a grid of `side` blocks. */
export function squareAt({ x, z }: Point, side: number): Area {
  return { west: x * side, north: z * side, east: (x + 1) * side, south: (z + 1) * side };
}

/** The coordinates of the square that holds a point, in a grid of `side` blocks. */
export function cellOf({ x, z }: Point, side = 1): Point {
  return { x: Math.floor(x / side), z: Math.floor(z / side) };
}

export function union(a: Area, b: Area): Area {
  return {
    west: Math.min(a.west, b.west),
    north: Math.min(a.north, b.north),
    east: Math.max(a.east, b.east),
    south: Math.max(a.south, b.south),
  };
}

export type Rectangle = [x: number, y: number, width: number, height: number];

/** Positions are converted here and not by the canvas, which is imprecise far from the origin. */
export class Viewport {
  readonly camera: Camera;
  readonly scale: number;
  readonly width: number;
  readonly height: number;

  constructor(view: Camera, width: number, height: number) {
    this.camera = view;
    this.scale = view.scale;
    this.width = width;
    this.height = height;
  }

  toScreen({ x, z }: Point): [number, number] {
    return [
      (x - this.camera.x) * this.scale + this.width / 2,
      (z - this.camera.z) * this.scale + this.height / 2,
    ];
  }

  toWorld(x: number, y: number): Point {
    return {
      x: (x - this.width / 2) / this.scale + this.camera.x,
      z: (y - this.height / 2) / this.scale + this.camera.z,
    };
  }

  /** An area on whole device pixels, so that neighbours leave no seam. */
  rectangle({ west, north, east, south }: Area): Rectangle {
    const snap = (value: number): number => Math.round(value * devicePixelRatio) / devicePixelRatio;
    const [left, top] = this.toScreen({ x: west, z: north });
    const [right, bottom] = this.toScreen({ x: east, z: south });
    return [snap(left), snap(top), snap(right) - snap(left), snap(bottom) - snap(top)];
  }

  /** As `rectangle`, but with edges that lie far off the screen brought near. */
  clippedRectangle(area: Area): Rectangle {
    const [first, last] = [this.toWorld(-50, -50), this.toWorld(this.width + 50, this.height + 50)];
    const x = (value: number): number => Math.min(Math.max(value, first.x), last.x);
    const z = (value: number): number => Math.min(Math.max(value, first.z), last.z);
    const { west, north, east, south } = area;
    return this.rectangle({ west: x(west), north: z(north), east: x(east), south: z(south) });
  }

  shows({ west, north, east, south }: Area): boolean {
    const [first, last] = [this.toWorld(0, 0), this.toWorld(this.width, this.height)];
    return west < last.x && east > first.x && north < last.z && south > first.z;
  }
}

export const canvasSize = signal({ width: 0, height: 0 });

export const viewport = computed(
  () => camera.value && new Viewport(camera.value, canvasSize.value.width, canvasSize.value.height),
);
