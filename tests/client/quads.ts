// Prints the quads that deepslate makes for block states, from the files that jar.ts has laid out.
//
// Usage: quads.ts FOLDER STATES, where STATES is a JSON file of `[name, properties]` pairs.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  BlockDefinition,
  BlockModel,
  Direction,
  Identifier,
  type TextureAtlasProvider,
} from "deepslate";

const [folder, states] = process.argv.slice(2);
const json = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const files = new Map();

function asset(kind: string, id: Identifier) {
  const path = join(folder, "assets", id.namespace, kind, `${id.path}.json`);
  if (!files.has(path)) files.set(path, json(path));
  return files.get(path);
}

type Element = {
  from: number[];
  to: number[];
  faces: Record<string, { uv?: number[] } | undefined>;
};

// deepslate mirrors the default uv of a top or bottom that is smaller than the block.
const hasMirroredUv = ({ from, to, faces }: Element) =>
  [faces.up, faces.down].some((face) => face && !face.uv) &&
  [0, 2].some((axis) => to[axis] - from[axis] !== 16);
let isMirrored = false;

const models = {
  getBlockModel(id: Identifier) {
    const file = asset("models", id);
    isMirrored ||= (file.elements ?? []).some(hasMirroredUv);
    const model = BlockModel.fromJson(file);
    model.flatten(models);
    return model;
  },
};

// Each texture is given a square of its own along u, so that a quad's uv tells its texture.
const textures: string[] = [];
const atlas = {
  getTextureUV(id: Identifier) {
    if (!textures.includes(id.path)) textures.push(id.path);
    const u = 4 * textures.indexOf(id.path);
    return [u, 0, u + 1, 1];
  },
} as TextureAtlasProvider;

function describe([name, properties]: [string, Record<string, string>]) {
  isMirrored = false;
  const definition = BlockDefinition.fromJson(asset("blockstates", Identifier.parse(name)));
  const mesh = (cull: object) =>
    definition.getMesh(undefined, properties, atlas, models, cull).quads;
  const quads = mesh({}).map((quad) => {
    const texture = Math.round((quad.v1.texture?.[0] ?? 0) / 4);
    const vertices = quad
      .vertices()
      .map(({ pos, texture: [u, v] = [0, 0] }) => [pos.x, pos.y, pos.z, u - 4 * texture, v]);
    return { texture: textures[texture], vertices };
  });
  const culled = Object.fromEntries(
    Direction.ALL.map((side) => [side, quads.length - mesh({ [side]: true }).length]),
  );
  // It also ignores `uvlock`.
  const locksUv = definition.getModelVariants(properties).some((variant) => variant.uvlock);
  return { quads, culled, isUvExact: !locksUv && !isMirrored };
}

console.log(JSON.stringify(json(states).map(describe)));
