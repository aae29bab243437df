/** The text on signs. Each side is drawn into a texture of its own, so only near ones are shown. */

import {
  CanvasTexture,
  Color,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Vector3,
} from "three";
import type { SignText } from "../api/types";

const MAX_SIGNS = 48;
const MAX_DISTANCE = 40;
const LINE_PIXELS = 32;
const LINES = 4;

const SQUARE = new PlaneGeometry();

type Side = Mesh<PlaneGeometry, MeshBasicMaterial>;

function sideOf({ size: [width, height], lines, colour }: SignText): Side {
  const pixels = LINES * LINE_PIXELS;
  const canvas = new OffscreenCanvas(Math.round((pixels * width) / height), pixels);
  const context = canvas.getContext("2d");
  if (context) {
    const font = `600 ${LINE_PIXELS - 5}px Inter`;
    Object.assign(context, {
      font,
      fillStyle: "#ffffff",
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const [index, line] of lines.entries()) {
      context.fillText(line, canvas.width / 2, (index + 0.5) * LINE_PIXELS, canvas.width);
    }
  }
  // The texture gives only the alpha, so that the letters have no dark fringe.
  const alphaMap = Object.assign(new CanvasTexture(canvas), { premultiplyAlpha: true });
  const material = new MeshBasicMaterial({
    color: new Color(colour),
    alphaMap,
    transparent: true,
    depthWrite: false,
  });
  const side = new Mesh(SQUARE, material);
  side.scale.set(width, height, 1);
  return side;
}

export class Signs extends Group {
  #sides = new Map<SignText, Side>();

  show(signs: SignText[], eye: Vector3): void {
    const near = signs
      .map((sign) => ({ sign, distance: eye.distanceTo(new Vector3(...sign.position)) }))
      .filter(({ distance }) => distance < MAX_DISTANCE)
      .sort((first, second) => first.distance - second.distance)
      .slice(0, MAX_SIGNS);
    const old = this.#sides;
    this.#sides = new Map(near.map(({ sign }) => [sign, old.get(sign) ?? sideOf(sign)]));
    this.clear();
    for (const [sign, { material }] of old) {
      if (!this.#sides.has(sign)) {
        material.alphaMap?.dispose();
        material.dispose();
      }
    }
    for (const [{ position, yaw }, side] of this.#sides) {
      side.position.set(...position);
      side.rotation.y = -MathUtils.degToRad(yaw);
      this.add(side);
    }
  }
}
