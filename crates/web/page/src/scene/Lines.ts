/** Outlines, which are listed anew for each frame. */

import { type Box3, Color, GreaterDepth, Group, Vector3 } from "three";
import { LineMaterial, type LineMaterialParameters } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { COLOURS } from "../map/colours";

/** Brings a line this much nearer to the eye, so that the blocks on whose edges it lies do not hide it. */
const NEARER = 0.997;
/** A box is cut off this far from the eye, where floats would be too coarse. */
const MAX_DISTANCE = 2000;
const CIRCLE_SEGMENTS = 48;

/** Lines that stand out from any ground, and show faintly through it. */
export const MARKS: LineMaterialParameters[] = [
  { vertexColors: true, linewidth: 1.5, opacity: 0.35, depthFunc: GreaterDepth },
  { color: COLOURS.shade, linewidth: 4, opacity: 0.4 },
  { vertexColors: true, linewidth: 2 },
];

export const THIN: LineMaterialParameters[] = [{ vertexColors: true, linewidth: 1.2 }];

export class Lines extends Group {
  readonly #layers: LineSegments2[];
  #geometry = new LineSegmentsGeometry();
  #positions: number[] = [];
  #colours: number[] = [];

  /** Each line is drawn once in each style. */
  constructor(styles: LineMaterialParameters[]) {
    super();
    this.#layers = styles.map((style, index) => {
      const material = new LineMaterial({ ...style, transparent: true, depthWrite: false });
      const layer = new LineSegments2(this.#geometry, material);
      return Object.assign(layer, { frustumCulled: false, renderOrder: 2 + index });
    });
    this.add(...this.#layers);
  }

  /** Replaces the lines with those that `list` adds. */
  replace(eye: Vector3, list: () => void): void {
    this.position.copy(eye);
    [this.#positions, this.#colours] = [[], []];
    list();
    this.visible = this.#positions.length > 0;
    this.#geometry.dispose();
    this.#geometry = new LineSegmentsGeometry()
      .setPositions(this.#positions)
      .setColors(this.#colours);
    for (const layer of this.#layers) {
      layer.geometry = this.#geometry;
    }
  }

  path(points: Vector3[], colour: string): void {
    const rgb = new Color(colour).toArray();
    const near = points.map((it) => it.clone().sub(this.position).multiplyScalar(NEARER).toArray());
    for (const [index, end] of near.slice(1).entries()) {
      this.#positions.push(...(near[index] ?? end), ...end);
      this.#colours.push(...rgb, ...rgb);
    }
  }

  /** The edges of a prism with these corners, between two heights. */
  prism(corners: Vector3[], bottom: number, top: number, colour: string): void {
    const at = (y: number) => (corner: Vector3) => corner.clone().setY(y);
    for (const y of [bottom, top]) {
      this.path([...corners, ...corners.slice(0, 1)].map(at(y)), colour);
    }
    for (const corner of corners) {
      this.path([at(bottom)(corner), at(top)(corner)], colour);
    }
  }

  box(box: Box3, colour: string): void {
    const [low, high] = [-MAX_DISTANCE, MAX_DISTANCE].map((by) =>
      this.position.clone().addScalar(by),
    );
    const [min, max] = [box.min.clone().max(low ?? box.min), box.max.clone().min(high ?? box.max)];
    if (min.x <= max.x && min.z <= max.z) {
      const corners = [min, min.clone().setX(max.x), max, min.clone().setZ(max.z)];
      this.prism(corners, min.y, max.y, colour);
    }
  }

  /** An ellipse with these two half axes. */
  ellipse(centre: Vector3, first: Vector3, second: Vector3, colour: string): void {
    const points = Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, step) => {
      const angle = (2 * Math.PI * step) / CIRCLE_SEGMENTS;
      return centre
        .clone()
        .addScaledVector(first, Math.cos(angle))
        .addScaledVector(second, Math.sin(angle));
    });
    this.path(points, colour);
  }

  /** The ellipsoid that fills a box. */
  ellipsoid(box: Box3, colour: string): void {
    const [centre, x, y, z] = halfAxesOf(box);
    this.ellipse(centre, x, y, colour);
    this.ellipse(centre, y, z, colour);
    this.ellipse(centre, z, x, colour);
  }

  /** The upright cylinder that fills a box. */
  cylinder(box: Box3, colour: string): void {
    const [centre, x, y, z] = halfAxesOf(box);
    for (const sign of [-1, 1]) {
      this.ellipse(centre.clone().addScaledVector(y, sign), x, z, colour);
      for (const radius of [x, z]) {
        const side = centre.clone().addScaledVector(radius, sign);
        this.path([side.clone().sub(y), side.add(y)], colour);
      }
    }
  }
}

function halfAxesOf(box: Box3): [centre: Vector3, x: Vector3, y: Vector3, z: Vector3] {
  const { x, y, z } = box.getSize(new Vector3()).divideScalar(2);
  return [
    box.getCenter(new Vector3()),
    new Vector3(x, 0, 0),
    new Vector3(0, y, 0),
    new Vector3(0, 0, z),
  ];
}
