/** Entities, as shaded boxes of their size. */

import {
  BoxGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  Vector3,
} from "three";
import type { EntityBox } from "../api/types";
import { COLOURS } from "../map/colours";
import { boxOfEntity } from "./boxes";
import { Lines, THIN } from "./Lines";

/** Only this many are drawn, the nearest. */
const MAX_ENTITIES = 512;

/** East, west, top, bottom, south and north, as the game shades blocks. */
const FACE_SHADES = [0.6, 0.6, 1, 0.5, 0.8, 0.8];

function colourOf({ id }: EntityBox): string {
  return id === "minecraft:player" ? COLOURS.player : COLOURS.entity;
}

/** The entities that are drawn, nearest first. */
export function nearestEntities(entities: EntityBox[], eye: Vector3): EntityBox[] {
  return entities
    .map((entity) => ({ entity, distance: eye.distanceTo(new Vector3(...entity.position)) }))
    .sort((first, second) => first.distance - second.distance)
    .slice(0, MAX_ENTITIES)
    .map(({ entity }) => entity);
}

export class Entities extends Group {
  readonly #edges = new Lines(THIN);
  readonly #boxes: InstancedMesh;

  constructor() {
    super();
    const shades = FACE_SHADES.flatMap((shade) => new Array<number>(4 * 3).fill(shade));
    const geometry = new BoxGeometry().setAttribute("color", new Float32BufferAttribute(shades, 3));
    const material = new MeshBasicMaterial({
      vertexColors: true,
      transparent: true,
      opacity: 0.55,
      depthWrite: false,
    });
    this.#boxes = new InstancedMesh(geometry, material, MAX_ENTITIES);
    Object.assign(this.#boxes, { frustumCulled: false, renderOrder: 2 });
    this.#boxes.setColorAt(0, new Color());
    this.add(this.#boxes, this.#edges);
  }

  /** Takes what `nearestEntities` gives. */
  show(entities: EntityBox[], eye: Vector3): void {
    const boxes = this.#boxes;
    boxes.position.copy(eye);
    boxes.count = entities.length;
    this.#edges.replace(eye, () => {
      for (const [index, entity] of entities.entries()) {
        const box = boxOfEntity(entity);
        const middle = box.getCenter(new Vector3()).sub(eye);
        boxes.setMatrixAt(index, new Matrix4().makeScale(...entity.size).setPosition(middle));
        boxes.setColorAt(index, new Color(colourOf(entity)));
        this.#edges.box(box, colourOf(entity));
      }
    });
    for (const attribute of [boxes.instanceMatrix, boxes.instanceColor]) {
      Object.assign(attribute ?? {}, { needsUpdate: true });
    }
  }
}
