// Collects the licence notices that must be distributed with compiled code. Run as a program, it writes those of the
// binary and of the wheel, which are committed so that any way of installing has them.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** @typedef {{ name: string, version: string, license: string, source: string | null, manifest_path: string }} Crate */

const root = resolve(import.meta.dirname, "../..");

/**
 * Returns the third-party crates that are compiled into a package of the workspace, with any of its `features`.
 * @param {string} name @param {string[]} targets @param {string} features @returns {Crate[]}
 */
function cratesOf(name, targets, features) {
  /** @param {string} args */
  const ask = (args) => execFileSync("cargo", args.split(" "), { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  /** @param {string} flag */
  const each = (flag) => targets.map((target) => `${flag}=${target}`).join(" ");
  // `cargo metadata` alone would include crates that only other members of the workspace need.
  const options = `--locked --features=${features} --edges normal,no-proc-macro --prefix none`;
  const tree = ask(`tree --package ${name} ${each("--target")} ${options}`);
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {unknown} */
  const metadata = JSON.parse(ask(`metadata --locked --all-features --format-version 1 ${each("--filter-platform")}`));
  const { packages } = /** @type {{ packages: Crate[] }} */ (metadata);
  return packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`));
}

/**
 * Returns text that lists the crates, and then each distinct notice once.
 * @param {string} name @param {string[]} targets
 */
export function noticesOf(name, targets, features = "") {
  const crates = cratesOf(name, targets, features);
  const notices = [{ owner: "the font DejaVu Sans", path: join(root, "src/render/DejaVu-LICENSE.txt") }];
  for (const crate of crates) {
    const folder = dirname(crate.manifest_path);
    const names = readdirSync(folder).filter((name) => /^(licen[cs]e|copying|copyright|notice)/i.test(name));
    // Where a crate offers a choice, the short MIT notice stands for the long Apache one.
    const hasChoice =
      /MIT/.test(crate.license) && !/AND/.test(crate.license) && names.some((name) => /mit/i.test(name));
    const chosen = names.filter((name) => !(hasChoice && /apache/i.test(name)));
    notices.push(...chosen.map((name) => ({ owner: crate.name, path: join(folder, name) })));
  }
  /** @type {Map<string, Set<string>>} */
  const ownersByText = new Map();
  for (const { owner, path } of notices) {
    const text = readFileSync(path, "utf8").trim().replaceAll("\r", "");
    ownersByText.set(text, (ownersByText.get(text) ?? new Set()).add(owner));
  }
  const list = crates.map(({ name, version, license }) => `${name} ${version}: ${license}\n`).join("");
  const texts = [...ownersByText].map(([text, owners]) => `\n\n==== ${[...owners].join(", ")}\n\n${text}\n`);
  return `life is built with these Rust crates. Their notices follow.\n\n${list}${texts.join("")}`;
}

if (process.argv[1] === import.meta.filename) {
  const targets = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
  writeFileSync(join(root, "src/bin/life/NOTICES.txt"), noticesOf("life", targets, "gpu"));
  writeFileSync(join(root, "python/life/NOTICES.txt"), noticesOf("life-python", targets, "gpu"));
}
