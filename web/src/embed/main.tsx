// The `<life-viewer>` element: a small player for any page. All the viewers on a page share one worker.

import { computed, effect, signal } from "@preact/signals";
import { ExternalLink, Maximize, Pause, Play, RotateCcw, StepForward, ZoomIn, ZoomOut } from "lucide-preact";
import { render } from "preact";
import engineAddress from "../../engine/pkg/engine.bin?inline";
import { loadEngine, WorkerHandle } from "../engine/engine";
import { CRASH, isAbort, messageOf } from "../engine/errors";
import base from "../player/base.css?inline";
import { attachGestures } from "../player/gestures";
import { IconButton } from "../player/icon-button";
import { Message } from "../player/message";
import { prefersDark, prefersReducedMotion } from "../player/preferences";
import { Player } from "../player/player";
import { abbreviate } from "../player/format";
import own from "./style.css?inline";

/** The memory limit of each player. A page may have dozens, though few of them will run for long. */
const MEMORY = 256 << 20;
/** The margin around a fitted pattern, in CSS pixels. It is small, since the buttons lie outside the canvas. */
const MARGIN = 12;
/** The folder that this script came from, which also holds the full page. */
const site = new URL(".", (document.currentScript as HTMLScriptElement | null)?.src || location.href);
const sheet = new CSSStyleSheet();
sheet.replaceSync(base + own);
const engine = loadEngine(engineAddress);
/** A promise that resolves once the document is parsed, so that each element has its text. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve(undefined);
});
let worker: WorkerHandle | undefined;
const viewers = new Set<LifeViewer>();

class LifeViewer extends HTMLElement {
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #message = signal<string>();
  readonly #isDark = computed(() => (this.getAttribute("theme") ?? (prefersDark.value ? "dark" : "")) === "dark");
  /** The controller that is aborted to tear down the current player. */
  #lifetime = new AbortController();

  connectedCallback(): void {
    viewers.add(this);
    this.#root.adoptedStyleSheets = [sheet];
    this.#restart(true);
  }

  disconnectedCallback(): void {
    viewers.delete(this);
    this.#lifetime.abort();
  }

  /** Replaces the player with a new one. Unless `runs` is set, it ignores `autoplay` and `gen`. */
  #restart(runs: boolean): void {
    this.#lifetime.abort();
    this.#lifetime = new AbortController();
    this.#start(this.#lifetime.signal, runs).catch((error: unknown) => this.#report(error));
  }

  /** Shows the crash in this viewer, and restarts all the others, paused, in a new worker. */
  #crash(): void {
    worker?.terminate();
    worker = undefined;
    this.#lifetime.abort();
    this.#message.value = CRASH;
    render(
      <div class="viewer" data-theme="light">
        {this.#alert()}
      </div>,
      this.#root,
    );
    viewers.delete(this);
    viewers.forEach((viewer) => viewer.#restart(false));
  }

  /** Creates a player, opens the element's text in it, and applies the attributes. */
  async #start(lifetime: AbortSignal, runs: boolean): Promise<void> {
    const [module] = await Promise.all([engine, parsed]);
    lifetime.throwIfAborted();
    const player = new Player({
      margins: () => [MARGIN, MARGIN],
      halt: (error) => this.#report(error),
      saveStatus: () => undefined,
      crash: () => this.#crash(),
    });
    player.connect((worker ??= new WorkerHandle(module)), MEMORY);
    const { canvas } = player.stage;
    Object.assign(canvas, { tabIndex: 0, role: "img", ariaLabel: "A pattern of cells" });
    attachGestures(player, undefined, (event) => event.ctrlKey || this.#root.activeElement === canvas);
    const showsAges = this.getAttribute("colour") === "age";
    const stopStyling = effect(() => player.setStyle({ isDark: this.#isDark.value, showsAges, hasLines: true }));
    lifetime.addEventListener("abort", () => {
      stopStyling();
      player.disconnect();
      render(null, this.#root);
    });

    // Remove the indentation that the text has in the HTML.
    const content = this.textContent.replace(/^[ \t]+/gm, "").trim();
    const rule = this.getAttribute("rule") ?? undefined;
    const link = `${site.href}#pattern=${encodeURIComponent(content)}${rule ? `&rule=${encodeURIComponent(rule)}` : ""}`;
    const Viewer = () => this.#view(player, link);
    render(<Viewer />, this.#root);

    await player.open({ kind: "text", content, rule });
    this.#suspendOffScreen(player, lifetime);
    player.changeSpeed(Math.trunc(Number(this.getAttribute("speed"))) || 0);
    const [view, generation] = [this.getAttribute("view"), this.getAttribute("gen")];
    if (view) player.setViewpoint(view);
    if (this.hasAttribute("follow")) player.follow(true);
    const plays = runs && this.hasAttribute("autoplay") && !prefersReducedMotion();
    if (runs && generation) await player.jump(generation, { playsOn: plays, fits: !view });
    else if (plays) player.play();
  }

  #suspendOffScreen(player: Player, lifetime: AbortSignal): void {
    const observer = new IntersectionObserver((entries) => player.setVisible(entries.at(-1)?.isIntersecting ?? true));
    observer.observe(this);
    lifetime.addEventListener("abort", () => observer.disconnect());
  }

  #report(error: unknown): void {
    if (!isAbort(error)) this.#message.value = messageOf(error);
  }

  #alert() {
    const text = this.#message.value;
    return (
      text && (
        <p role="alert">
          <Message text={text} />
        </p>
      )
    );
  }

  #view(player: Player, link: string) {
    const summary = player.figures.value?.summary;
    const { isRunning } = player;
    const reset = () => {
      this.#message.value = undefined;
      player.reset().catch((error: unknown) => this.#report(error));
    };
    const place = (stage: HTMLElement | null) => {
      if (!player.stage.canvas.isConnected) stage?.append(player.stage.canvas);
    };
    return (
      <div class="viewer" data-theme={this.#isDark.value ? "dark" : "light"}>
        <div class="stage" ref={place} />
        {this.#alert()}
        {summary && (
          <div class="bar" role="group" aria-label={player.about.value?.name ?? "Pattern"}>
            <IconButton
              icon={isRunning ? Pause : Play}
              label={isRunning ? "Pause" : "Play"}
              onClick={() => (isRunning ? player.pause() : player.play())}
            />
            <IconButton icon={StepForward} label="Step" onClick={() => player.step(1)} />
            <IconButton icon={RotateCcw} label="Reset" onClick={reset} />
            <span class="figures">
              <span>
                Gen <b data-figure="generation">{abbreviate(summary.generation)}</b>
              </span>
              <span>
                Pop <b data-figure="population">{abbreviate(summary.population)}</b>
              </span>
            </span>
            <IconButton class="wide end" icon={ZoomOut} label="Zoom out" onClick={() => player.zoom(-1)} />
            <IconButton class="wide end" icon={ZoomIn} label="Zoom in" onClick={() => player.zoom(1)} />
            <IconButton class="end" icon={Maximize} label="Fit" onClick={() => player.fit()} />
            <a
              class="icon end"
              href={player.isPlaying.value ? link : `${link}&gen=${summary.generation}`}
              target="_blank"
              aria-label="Open in life"
              data-tip="Open in life"
            >
              <ExternalLink size={18} aria-hidden />
            </a>
          </div>
        )}
      </div>
    );
  }
}

if (!customElements.get("life-viewer")) customElements.define("life-viewer", LifeViewer);
