/** Blocks and entities as boxes in space. */

import { Box3, Vector3 } from "three";
import type { Bounds, Position } from "../api/replies";
import type { EntityBox } from "../api/types";

export function boxOf({ min, max }: Bounds): Box3 {
  return new Box3(new Vector3(...min), new Vector3(...max).addScalar(1));
}

export function middleOf(block: Position): Vector3 {
  return new Vector3(...block).addScalar(0.5);
}

export function boxOfEntity({ position, size }: Pick<EntityBox, "position" | "size">): Box3 {
  const middle = new Vector3(...position).setY(position[1] + size[1] / 2);
  return new Box3().setFromCenterAndSize(middle, new Vector3(...size));
}

/** The middle of a block's top face. */
export function topOf(block: Position): Vector3 {
  return middleOf(block).setY(block[1] + 1);
}
