import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import { manual } from "./build/manual.js";

/** A script is read in the encoding of the page that loads it, which may be any. */
const onlyAscii: Plugin = {
  name: "only-ascii",
  generateBundle(_, bundle) {
    const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    for (const file of Object.values(bundle)) {
      if (file.type === "chunk") file.code = file.code.replace(/[\u0080-\uffff]/g, escaped);
    }
  },
};

/** Vite lists only those of the npm packages. */
const engineLicences: Plugin = {
  name: "engine-licences",
  generateBundle() {
    const source = readFileSync(`${import.meta.dirname}/engine/pkg/licences.txt`);
    this.emitFile({ type: "asset", fileName: "licences-of-engine.txt", source });
  },
};

// The mode `embed` adds the one script that another site needs.
export default defineConfig(({ mode }) => ({
  base: "./",
  appType: "mpa",
  plugins: mode === "embed" ? [onlyAscii] : [engineLicences, manual],
  assetsInclude: ["**/*.bin"],
  build:
    mode === "embed"
      ? {
          emptyOutDir: false,
          lib: { entry: "src/embed/main.tsx", name: "life", formats: ["iife"], fileName: () => "life-viewer.js" },
        }
      : { modulePreload: { polyfill: false }, license: { fileName: "licences.md" } },
}));
