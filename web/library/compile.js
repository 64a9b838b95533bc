import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { execPath } from "node:process";

const dist = join(import.meta.dirname, "dist");
const tsc = join(createRequire(import.meta.url).resolve("@typescript/native/package.json"), "../bin/tsc");

rmSync(dist, { recursive: true, force: true });
execFileSync(execPath, [tsc, "--project", import.meta.dirname], { stdio: "inherit" });

// The sources leave extensions to a bundler, but Node and browsers need them.
for (const name of readdirSync(dist, { recursive: true }).filter((name) => /\.[jt]s$/.test(name))) {
  const path = join(dist, name);
  writeFileSync(path, readFileSync(path, "utf8").replace(/(from |import\()"(\.[^"]+)"/g, '$1"$2.js"'));
}
