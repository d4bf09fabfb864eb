import { effect } from "@preact/signals";
import { render } from "preact";
import { attachGestures } from "../player/gestures";
import { prefersStillness } from "../player/preferences";
import { acceptDropsAndPastes } from "./bring";
import { attachKeys } from "./keys";
import { followLink } from "./link";
import { reported } from "./notices";
import { pen } from "./pen";
import { isDark } from "./settings";
import { App } from "./ui/app";
import { openBuiltin, player, resumeTab, startWork } from "./work";

const page = document.getElementById("page") ?? document.body;
page.replaceChildren();
effect(() => void (document.documentElement.dataset.theme = isDark.value ? "dark" : "light"));
effect(() => void (document.title = [player.about.value?.name, "life"].filter(Boolean).join(" · ")));
render(<App />, page);
attachGestures(player, pen);
attachKeys();
acceptDropsAndPastes();
addEventListener("hashchange", () => void followLink());

async function showFirstPattern(): Promise<void> {
  await startWork();
  if ((await followLink()) || (await resumeTab())) return;
  await openBuiltin("gosper");
  // Room for the gliders to fly in.
  player.zoom(-1);
  if (!prefersStillness()) player.play();
}

void reported("Could not start", showFirstPattern);
