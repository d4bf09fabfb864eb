// Compiles the engine to WebAssembly, and leaves its two modules with their bindings and licences in engine/pkg.
// `--names` keeps function names for a profiler.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { noticesOf } from "./licences.js";

const TARGET = "wasm32-unknown-unknown";
/** The Rust version to install from conda-forge: the oldest that the library builds with. */
const CONDA_RUST = "1.94.0";
/** The size of the module's stack. HashLife recurses up to 1,400 levels, at about a kilobyte each. */
const STACK_BYTES = 8 << 20;
const root = resolve(import.meta.dirname, "../..");
const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const output = join(root, "web/engine/pkg");

/** @param {string} program @param {string[]} args */
function succeeds(program, args) {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
}

/** @param {string} rustc */
function hasTarget(rustc) {
  const { status, stdout } = spawnSync(rustc, ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return status === 0 && existsSync(stdout.trim());
}

/** Returns a `rustc` that has the standard library for the target, installing one if need be. */
function findRustc() {
  const folder = join(process.env.LIFE_CI_TOOLS ?? join(homedir(), ".cache/life-ci"), "rust-wasm");
  const fromConda = join(folder, "bin/rustc");
  const known = ["rustc", fromConda].find(hasTarget);
  if (known) return known;
  if (succeeds("rustup", ["target", "add", TARGET])) return "rustc";
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  if (succeeds("micromamba", ["create", "-q", "-y", "-p", folder, "-c", "conda-forge", ...packages])) return fromConda;
  console.error(`The page needs Rust with the target ${TARGET}. Install Rust from https://rustup.rs and try again.`);
  process.exit(1);
}

/** @param {string[]} args @param {Record<string, string>} environment */
function cargo(args, environment = {}) {
  execFileSync("cargo", args, { cwd: root, stdio: "inherit", env: { ...process.env, ...environment } });
}

const flags = [
  "-Ctarget-feature=+simd128",
  `-Clink-arg=-zstack-size=${STACK_BYTES}`,
  // The module is published and contains source paths, which should not reveal the home folder.
  `--remap-path-prefix=${homedir()}=~`,
];
// The build has its own target folder, since it may use a different compiler from the rest of the workspace.
const folder = join(targetFolder, "browser");
const environment = { RUSTC: findRustc(), CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
const build = `build --locked --package life-web --profile web --target ${TARGET}`.split(" ");
const bind = "run --locked --package life-bindgen --example bindgen".split(" ");
for (const [features, place] of /** @type {const} */ ([
  ["", output],
  ["tasks", join(output, "tasks")],
])) {
  cargo([...build, "--target-dir", folder, `--features=${features}`], environment);
  cargo([...bind, join(folder, TARGET, "web/life_web.wasm"), place, ...process.argv.slice(2)]);
}
writeFileSync(join(output, "licences.txt"), noticesOf("life-web", [TARGET], "tasks"));
