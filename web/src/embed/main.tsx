// The `<life-viewer>` element: a small player for any page. All the viewers on a page share one worker.

import { computed, effect, signal } from "@preact/signals";
import { ExternalLink, Maximize, Pause, Play, RotateCcw, StepForward, ZoomIn, ZoomOut } from "lucide-preact";
import { render } from "preact";
import engineAddress from "../../engine/pkg/engine.bin?inline";
import { loadEngine, type WorkerHandle } from "../engine/engine";
import { CRASH, isAbort, messageOf } from "../engine/errors";
import base from "../player/base.css?inline";
import { attachGestures } from "../player/gestures";
import { IconButton } from "../player/icon-button";
import { Message } from "../player/message";
import { prefersDark, prefersReducedMotion } from "../player/preferences";
import { Player } from "../player/player";
import { abbreviateTo, FEWER_DIGITS } from "../player/format";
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

const POLICY_ADVICE =
  "The player could not start. If this site has a content security policy, it must allow `script-src 'wasm-unsafe-eval'`, `worker-src blob:` and `connect-src data:`.";

/** Returns the worker of all viewers, once it is known to run. */
async function sharedWorker(): Promise<WorkerHandle> {
  const newWorker = await engine;
  const shared = (worker ??= newWorker());
  await shared.call(() => Promise.resolve());
  return shared;
}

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
    this.#fail(CRASH);
    viewers.forEach((viewer) => viewer.#restart(false));
  }

  /** Replaces the player with a message. */
  #fail(message: string): void {
    this.#lifetime.abort();
    this.#message.value = message;
    render(
      <div class="viewer" data-theme="light">
        {this.#alert()}
      </div>,
      this.#root,
    );
    viewers.delete(this);
  }

  /** Creates a player, opens the element's text in it, and applies the attributes. */
  async #start(lifetime: AbortSignal, runs: boolean): Promise<void> {
    let connected;
    try {
      [connected] = await Promise.all([sharedWorker(), parsed]);
    } catch (error) {
      if (!isAbort(error)) this.#fail(`${POLICY_ADVICE} (${messageOf(error)})`);
      return;
    }
    lifetime.throwIfAborted();
    const player = new Player({
      margins: () => [MARGIN, MARGIN],
      halt: (error) => this.#report(error),
      saveStatus: () => undefined,
      crash: () => this.#crash(),
    });
    player.connect(connected, MEMORY);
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

    const [warning] = await player.open({ kind: "text", content, rule }, undefined, runs);
    this.#message.value = warning;
    this.#suspendOffScreen(player, lifetime);
    player.changeSpeed(Math.trunc(Number(this.getAttribute("speed"))) || 0);
    const [view, generation] = [this.getAttribute("view"), this.getAttribute("gen")];
    if (view) player.camera.setViewpoint(view);
    if (this.hasAttribute("follow")) player.camera.follow(true);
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
            <IconButton icon={StepForward} label="Step" onClick={() => player.step(1n)} />
            <IconButton icon={RotateCcw} label="Reset" onClick={reset} />
            <span class="figures">
              <span>
                Gen <b data-figure="generation">{abbreviateTo(FEWER_DIGITS, summary.generation)}</b>
              </span>
              <span>
                Pop <b data-figure="population">{abbreviateTo(FEWER_DIGITS, summary.population)}</b>
              </span>
            </span>
            <IconButton class="wide end" icon={ZoomOut} label="Zoom out" onClick={() => player.camera.zoom(-1)} />
            <IconButton class="wide end" icon={ZoomIn} label="Zoom in" onClick={() => player.camera.zoom(1)} />
            <IconButton class="end" icon={Maximize} label="Fit" onClick={() => player.camera.fit()} />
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
