// Lays out the files of a client jar in a folder, from the package `minecraft-assets`.
//
// Usage: jar.ts RELEASE DATA_VERSION FOLDER

import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [release, dataVersion, folder] = process.argv.slice(2);
const source = join(
  import.meta.dirname,
  "node_modules/minecraft-assets/minecraft-assets/data",
  release,
);
const target = join(folder, "assets/minecraft");

// The package merges all files of a kind into one.
for (const [merged, path] of [
  ["blocks_states.json", "blockstates"],
  ["blocks_models.json", "models/block"],
]) {
  mkdirSync(join(target, path), { recursive: true });
  for (const [name, content] of Object.entries(
    JSON.parse(readFileSync(join(source, merged), "utf8")),
  )) {
    writeFileSync(join(target, path, `${name}.json`), JSON.stringify(content));
  }
}
for (const [from, to] of Object.entries({
  blocks: "block",
  items: "item",
  colormap: "colormap",
  entity: "entity",
})) {
  if (existsSync(join(source, from)))
    cpSync(join(source, from), join(target, "textures", to), { recursive: true });
}
writeFileSync(join(folder, "version.json"), JSON.stringify({ world_version: Number(dataVersion) }));
