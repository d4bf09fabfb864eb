// Starts the app: renders it, attaches the input handlers, and opens the first pattern.

import { effect } from "@preact/signals";
import { render } from "preact";
import { attachGestures } from "../player/gestures";
import { prefersReducedMotion } from "../player/preferences";
import { acceptDropsAndPastes } from "./receive";
import { attachFocusRelease } from "./focus";
import { attachKeys } from "./keys";
import { followLink } from "./link";
import { reportErrors } from "./notices";
import { pointerTool } from "./pointer-tool";
import { isDark } from "./settings";
import { App } from "./ui/app";
import { openBuiltin, player, resumeTab, startWork } from "./work";

const page = document.getElementById("page") ?? document.body;
page.replaceChildren();
effect(() => void (document.documentElement.dataset.theme = isDark.value ? "dark" : "light"));
effect(() => void (document.title = [player.about.value?.name, "life"].filter(Boolean).join(" · ")));
render(<App />, page);
attachGestures(player, pointerTool);
attachKeys();
attachFocusRelease();
acceptDropsAndPastes();
addEventListener("hashchange", () => void followLink());

/** Opens the pattern in the link, or else the tab's saved work, or else the Gosper gun. */
async function showFirstPattern(): Promise<void> {
  await startWork();
  if ((await followLink()) || (await resumeTab())) return;
  await openBuiltin("gosper");
  // Leave room for the gliders to fly into.
  player.camera.zoom(-2);
  if (!prefersReducedMotion()) player.play();
}

void reportErrors("Could not start", showFirstPattern);
