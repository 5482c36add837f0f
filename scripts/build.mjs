// Builds the command and the library into dist/, and the page into out/.
//   --node       only the command and the library
//   --if-stale   nothing, if no source has changed since the last whole build
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const SOURCES = [
  "app",
  "components",
  "lib",
  "contracts",
  "scripts",
  "package.json",
  "package-lock.json",
  "next.config.ts",
];
const STAMP = "dist/.sources";

function sourceHash() {
  const hash = createHash("sha256");
  const add = (path) => {
    if (statSync(path).isDirectory()) for (const name of readdirSync(path).sort()) add(join(path, name));
    else if (!path.endsWith(".test.ts")) hash.update(path).update(readFileSync(path));
  };
  SOURCES.filter(existsSync).forEach(add);
  return hash.digest("hex");
}

function run(script, ...args) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" };
  // Standard output belongs to whatever the build is a step of, such as `npm pack --json`.
  execFileSync(process.execPath, [join("node_modules", script), ...args], {
    env,
    stdio: ["ignore", process.stderr, "inherit"],
  });
}

function copyDuckDb(folder) {
  for (const name of ["duckdb-eh.wasm", "duckdb-browser-eh.worker.js"]) {
    cpSync(join("node_modules/@duckdb/duckdb-wasm/dist", name), join(folder, "duckdb", name));
  }
}

async function buildNode() {
  rmSync("dist", { recursive: true, force: true });
  const common = {
    bundle: true,
    platform: "node",
    target: "node20",
    logLevel: "warning",
    external: ["fs-native-extensions"],
  };
  await build({
    ...common,
    entryPoints: { afr: "lib/cli/main.ts", index: "lib/index.ts" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    format: "esm",
    splitting: true,
    // The same client as in the page. The Node one is CommonJS, and brings a worker shim that we do not use.
    alias: { "@duckdb/duckdb-wasm": "./node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser.mjs" },
    // That client names the global in passing as it loads.
    define: { Worker: "undefined" },
  });
  await build({
    ...common,
    entryPoints: ["lib/platform/duckdb-thread.ts", "lib/platform/hash-thread.ts"],
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
  });
  await buildHook({ ...common, format: "cjs", define: { "import.meta.url": "__filename" } });
}

const STAND_INS = resolve("lib/cli/hook-stand-ins.ts");

const standIns = {
  name: "stand-ins",
  setup: (plugin) =>
    plugin.onResolve(
      { filter: /^(node:(process|module)|@noble\/hashes\/sha3\.js|\.\/encryption\.ts)$/ },
      ({ importer }) => (importer === STAND_INS ? undefined : { path: STAND_INS }),
    ),
};

/** See lib/cli/bin.ts, which names the hook's compile cache by the first line. */
async function buildHook(options) {
  await build({ ...options, entryPoints: ["lib/cli/bin.ts"], outfile: "dist/afr.cjs" });
  const { outputFiles } = await build({
    ...options,
    entryPoints: ["lib/cli/hook-main.ts"],
    inject: [STAND_INS],
    minify: true,
    plugins: [standIns],
    // The script's value is a function, which runs the hook.
    banner: { js: "(function (require, __filename) { const module = {};" },
    footer: { js: "return module.exports.result; })" },
    write: false,
  });
  const { text } = outputFiles[0];
  writeFileSync("dist/hook.cjs", `//${createHash("sha256").update(text).digest("hex")}\n${text}`);
}

const sources = sourceHash();
const fresh = existsSync(STAMP) && readFileSync(STAMP, "utf8") === sources && existsSync("out/index.html");

if (process.argv.includes("--node")) {
  await buildNode();
  copyDuckDb("out");
} else if (!fresh || !process.argv.includes("--if-stale")) {
  await buildNode();
  run("typescript/bin/tsc", "--project", "tsconfig.types.json");
  copyDuckDb("public");
  run("next/dist/bin/next", "build");
  writeFileSync(STAMP, sources);
}
