// Collects the licence notices that must be distributed with the compiled engine.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, source: string | null, manifest_path: string }} Crate */

/**
 * Returns the third-party crates that are compiled into the engine.
 * @param {string} root @param {string} target @returns {Crate[]}
 */
function cratesOfEngine(root, target) {
  /** @param {string} args */
  const ask = (args) => execFileSync("cargo", args.split(" "), { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  // `cargo metadata` alone would include crates that only other members of the workspace need.
  const tree = ask(`tree --locked --package life-web --target ${target} --edges normal,no-proc-macro --prefix none`);
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {unknown} */
  const metadata = JSON.parse(ask(`metadata --locked --format-version 1 --filter-platform ${target}`));
  const { packages } = /** @type {{ packages: Crate[] }} */ (metadata);
  return packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`));
}

/**
 * Returns text that lists the crates, and then each distinct notice once.
 * @param {string} root @param {string} target
 */
export function licencesOfEngine(root, target) {
  const crates = cratesOfEngine(root, target);
  const notices = [{ owner: "the font DejaVu Sans", path: join(root, "src/render/DejaVu-LICENSE.txt") }];
  for (const crate of crates) {
    const folder = dirname(crate.manifest_path);
    const names = readdirSync(folder).filter((name) => /^(licen[cs]e|copying|copyright|notice)/i.test(name));
    notices.push(...names.map((name) => ({ owner: crate.name, path: join(folder, name) })));
  }
  /** @type {Map<string, Set<string>>} */
  const ownersByText = new Map();
  for (const { owner, path } of notices) {
    const text = readFileSync(path, "utf8").trim();
    ownersByText.set(text, (ownersByText.get(text) ?? new Set()).add(owner));
  }
  const list = crates.map(({ name, version, license }) => `${name} ${version}: ${license}\n`).join("");
  const texts = [...ownersByText].map(([text, owners]) => `\n\n==== ${[...owners].join(", ")}\n\n${text}\n`);
  return `The engine is built with these Rust crates. Their notices follow.\n\n${list}${texts.join("")}`;
}
