/** Arithmetic on block positions and their bounds. */

import type { Bounds, Position } from "./api/replies";

export type Axis = 0 | 1 | 2;

export function positionFrom(along: (axis: Axis) => number): Position {
  return [along(0), along(1), along(2)];
}

export function plus(position: Position, offset: Position): Position {
  return positionFrom((axis) => position[axis] + offset[axis]);
}

export function boundsAround(positions: Position[]): Bounds {
  return {
    min: positionFrom((axis) => Math.min(...positions.map((it) => it[axis]))),
    max: positionFrom((axis) => Math.max(...positions.map((it) => it[axis]))),
  };
}

export function sizeOf({ min, max }: Bounds): Position {
  return positionFrom((axis) => max[axis] - min[axis] + 1);
}

/** Of two middle blocks, the lower. */
export function centreOf({ min, max }: Bounds): Position {
  return positionFrom((axis) => (min[axis] + max[axis]) >> 1);
}

/** The middle of the lowest layer. */
export function baseOf(bounds: Bounds): Position {
  const [x, , z] = centreOf(bounds);
  return [x, bounds.min[1], z];
}

export function shifted({ min, max }: Bounds, offset: Position): Bounds {
  return { min: plus(min, offset), max: plus(max, offset) };
}

const DIRECTIONS = [
  ["west", "east"],
  ["down", "up"],
  ["north", "south"],
] as const;

/** One of the six directions. */
export interface Side {
  axis: Axis;
  sign: -1 | 1;
}

export const SIDES = ([0, 1, 2] as const).flatMap((axis) =>
  ([-1, 1] as const).map((sign): Side => ({ axis, sign })),
);

export function directionName({ axis, sign }: Side): string {
  return DIRECTIONS[axis][sign < 0 ? 0 : 1];
}

export function stepTo({ axis, sign }: Side): Position {
  return positionFrom((each) => (each === axis ? sign : 0));
}
