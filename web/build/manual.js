// A Vite plugin that publishes the README and docs/ beside the page, as the manual that Help links to.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const root = resolve(import.meta.dirname, "../..");
const STYLE = `body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif }
  pre, table { display: block; overflow-x: auto } img { max-width: 100% } table { border-collapse: collapse }
  pre { padding: 0.75rem; background: #8882 } th, td { padding: 0.25rem 0.5rem; border: 1px solid #8886; text-align: left }`;

/** Returns the published name of a file of the manual. @param {string} path */
const publishedName = (path) => basename(path).replace("README.md", "index.md").replace(/\.md$/, ".html");

/** Converts a page to HTML. A link to a file that is not among the `names` is left as text. @param {string} path @param {string[]} names */
function render(path, names) {
  const marked = new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if ((token.type !== "link" && token.type !== "image") || /^(https?:|#)/.test(String(token.href))) return;
      const [file = "", ...fragment] = String(token.href).split("#");
      const isPublished = names.includes(publishedName(file)) && !file.includes("benches/");
      Object.assign(token, isPublished ? { href: [publishedName(file), ...fragment].join("#") } : { type: "em" });
    },
  });
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
    <link rel="icon" href="../icon.svg"><title>life: the manual</title><style>${STYLE}</style>`;
  const body = marked.parse(readFileSync(path, "utf8"), { async: false });
  return `<!doctype html><html lang="en">${head}<nav><a href="index.html">Contents</a></nav>${body}</html>`;
}

/** @type {import("vite").Plugin} */
export const manual = {
  name: "manual",
  generateBundle() {
    const docs = readdirSync(join(root, "docs")).map((name) => `docs/${name}`);
    const paths = ["README.md", "CHANGELOG.md", ...docs].map((path) => join(root, path));
    for (const path of paths) {
      const source = path.endsWith(".md") ? render(path, paths.map(publishedName)) : readFileSync(path);
      this.emitFile({ type: "asset", fileName: `manual/${publishedName(path)}`, source });
    }
  },
};
