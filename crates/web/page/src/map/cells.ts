/** Sets of chunks or block columns, and how they are drawn. */

import type { Squares } from "../api/replies";
import type { Point } from "../state/view";
import { type Area, CHUNK, squareAt, union, type Viewport } from "./viewport";

const SIDE = 32;

export interface CellStyle {
  fill: string | CanvasPattern;
  /** The colour of the outline, if there is one. */
  stroke?: string;
}

/** The first and the past-the-end index of each run of set bits. */
function* runsOf(bits: number): Generator<[number, number]> {
  for (let index = 0; index < SIDE && bits >>> index !== 0; index += 1) {
    const start = index;
    while (index < SIDE && ((bits >>> index) & 1) === 1) {
      index += 1;
    }
    if (index > start) {
      yield [start, index];
    }
  }
}

export function squaresOf(cells: Iterable<readonly [number, number]>): Squares {
  const squares = new Map<string, Squares[number]>();
  for (const [x, z] of cells) {
    const key = `${x >> 5},${z >> 5}`;
    const square = squares.get(key) ?? [x >> 5, z >> 5, new Array(SIDE).fill(0)];
    square[2][z & 31] = (square[2][z & 31] ?? 0) | (1 << (x & 31));
    squares.set(key, square);
  }
  return [...squares.values()];
}

export class Cells {
  readonly #squares: Squares;
  /** The blocks along a cell's side. */
  readonly #cell: number;
  readonly #rows: Map<string, number[]>;
  readonly #paths = new Map<Squares[number], { fill: Path2D; outline: Path2D }>();

  constructor(squares: Squares, cell = CHUNK) {
    this.#squares = squares;
    this.#cell = cell;
    this.#rows = new Map(squares.map(([x, z, rows]) => [`${x},${z}`, rows]));
  }

  has({ x, z }: Point): boolean {
    return ((this.#row(x >> 5, z) >>> (x & 31)) & 1) === 1;
  }

  /** Each run of cells along x, as its first and last x and its z. */
  *runs(): Generator<[number, number, number]> {
    for (const [x, z, rows] of this.#squares) {
      for (const [row, bits] of rows.entries()) {
        for (const [start, end] of runsOf(bits)) {
          yield [x * SIDE + start, x * SIDE + end - 1, z * SIDE + row];
        }
      }
    }
  }

  /** The rectangle around all cells. */
  area(): Area | undefined {
    let area: Area | undefined;
    for (const [first, last, z] of this.runs()) {
      const run = union(
        squareAt({ x: first, z }, this.#cell),
        squareAt({ x: last, z }, this.#cell),
      );
      area = area ? union(area, run) : run;
    }
    return area;
  }

  /** Draws the cells, moved by `offset` cells. */
  draw(context: CanvasRenderingContext2D, view: Viewport, style: CellStyle, offset?: Point): void {
    // Outlines of cells that are smaller than the line would hide the fill.
    const lineWidth = Math.min(1.5, 0.5 + (this.#cell * view.scale) / 2);
    context.fillStyle = style.fill;
    for (const square of this.#squares) {
      const corner = {
        x: square[0] + (offset?.x ?? 0) / SIDE,
        z: square[1] + (offset?.z ?? 0) / SIDE,
      };
      const area = squareAt(corner, SIDE * this.#cell);
      if (!view.shows(area)) {
        continue;
      }
      const [left, top, width, height] = view.rectangle(area);
      const onScreen = (path: Path2D): Path2D => {
        const moved = new Path2D();
        moved.addPath(path, { a: width / SIDE, d: height / SIDE, e: left, f: top });
        return moved;
      };
      const { fill, outline } = this.#pathsOf(square);
      context.fill(onScreen(fill));
      if (style.stroke) {
        Object.assign(context, { strokeStyle: style.stroke, lineWidth, lineCap: "square" });
        context.stroke(onScreen(outline));
      }
    }
  }

  /** The row at `z` of the squares with this x. */
  #row(x: number, z: number): number {
    return this.#rows.get(`${x},${z >> 5}`)?.[z & 31] ?? 0;
  }

  #pathsOf(square: Squares[number]): { fill: Path2D; outline: Path2D } {
    const known = this.#paths.get(square);
    if (known) {
      return known;
    }
    const [fill, outline] = [new Path2D(), new Path2D()];
    const edge = (x: number, z: number, endX: number, endZ: number): void => {
      outline.moveTo(x, z);
      outline.lineTo(endX, endZ);
    };
    const [x, first] = [square[0], square[1] * SIDE];
    for (const [row, bits] of square[2].entries()) {
      const z = first + row;
      for (const [start, end] of runsOf(bits)) {
        fill.rect(start, row, end - start, 1);
        for (const [side, beyond] of [
          [start, start - 1],
          [end, end],
        ] as const) {
          if (!this.has({ x: x * SIDE + beyond, z })) {
            edge(side, row, side, row + 1);
          }
        }
      }
      for (const [side, beyond] of [
        [row, z - 1],
        [row + 1, z + 1],
      ] as const) {
        for (const [start, end] of runsOf(bits & ~this.#row(x, beyond))) {
          edge(start, side, end, side);
        }
      }
    }
    this.#paths.set(square, { fill, outline });
    return { fill, outline };
  }
}
