// Bundles the page into the folder that is given, with the licences of what it bundles.

import { copyFile, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const [outdir = "dist"] = process.argv.slice(2);

const { metafile } = await build({
  entryPoints: { editor: "src/main.tsx" },
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  target: ["chrome123", "firefox120", "safari17.5"],
  loader: { ".woff2": "file" },
  assetNames: "font",
  logLevel: "warning",
});
for (const file of ["index.html", "icon.svg"]) {
  await copyFile(join("src", file), join(outdir, file));
}

const packageOf = (input) => input.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [];
const notices = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].map(
  async (folder) => {
    const licence = (await readdir(folder)).find((name) => name.startsWith("LICENSE"));
    return `${folder.replace("node_modules/", "")}\n\n${await readFile(join(folder, licence))}`;
  },
);
await writeFile(join(outdir, "licences.txt"), (await Promise.all(notices)).join("\n\n\n"));
