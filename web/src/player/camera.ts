// Moves a player's camera: by hand, to fit the pattern, and to keep up with it.

import { signal } from "@preact/signals";
import type { Frame, Point, Stage } from "./stage";

/** The corners of the area that is shown for an empty pattern. */
const EMPTY_EXTENT = JSON.stringify([
  ["-12", "-8"],
  ["12", "8"],
]);
/** How near to a cell the pointer must be for zooming in to aim at that cell, in CSS pixels. */
const AIMING_REACH = 24;

/** What a camera needs from its player. */
export interface CameraHost {
  requestFrame(): void;
  /** Returns the corners of the pattern, if it has any cells. */
  extent(): string | null | undefined;
  /** Asks the worker for about the nearest cell to a point, within some device pixels. */
  cellNear(point: Point, reach: number): Promise<string[] | undefined>;
}

export class Camera {
  readonly isFollowing = signal(false);
  /** A count of the moves, by which a frame can be told to be of the latest view. */
  viewNumber = 0;
  /** Whether the view is as `fit` left it, so that a change of size fits it again. */
  isFitted = false;
  /** The generation at which to fit the view, when a jump arrives there. */
  fitsAt?: string;
  /** The point that is being zoomed in on, and the cell near it once the worker has found one. */
  #aim?: { point: Point; cell?: string[] };

  constructor(
    private readonly stage: Stage,
    private readonly host: CameraHost,
  ) {}

  drag([right, down]: Point): void {
    this.stage.viewport.drag(right, down);
    this.#movedByHand();
  }

  /** Zooms about a point. From far out, it aims at the nearest cell, since one pixel off is then a long way. */
  zoom(steps: number, point = this.stage.middle): void {
    const { viewport, grain } = this.stage;
    const isAiming = steps > 0 && viewport.magnification() < 0 && !this.isFollowing.peek();
    const isSamePoint = this.#aim && Math.hypot(this.#aim.point[0] - point[0], this.#aim.point[1] - point[1]) <= grain;
    const aim = isAiming ? (isSamePoint ? this.#aim : this.#takeAim(point)) : undefined;
    viewport.zoomAbout(...(this.isFollowing.peek() ? this.stage.middle : point), steps);
    this.fitsAt = undefined;
    if (aim?.cell) this.#pin(aim.cell, point);
    this.#moved();
    this.#aim = aim;
  }

  fit(): void {
    this.stage.viewport.fit(this.host.extent() ?? EMPTY_EXTENT);
    this.#moved();
    this.isFitted = true;
  }

  /** Puts a cell in the middle. */
  lookAt(cell: string[]): void {
    this.#pin(cell, this.stage.middle);
    this.#movedByHand();
  }

  /** Goes to a centre and a scale, as a link's `view` spells them. */
  setViewpoint(viewpoint: string): void {
    this.stage.viewport.setViewpoint(viewpoint);
    this.fitsAt = undefined;
    this.#moved();
  }

  follow(isFollowing: boolean): void {
    this.isFollowing.value = isFollowing;
    this.host.requestFrame();
  }

  /** Moves at a speed in cells a generation, from one generation to another. */
  track([right, down]: Point, from: string, to: string): void {
    if (this.isFollowing.peek()) return;
    this.stage.viewport.track(right, down, from, to);
    this.host.requestFrame();
  }

  /** Goes where the worker has followed the pattern to, unless the camera has moved since it was asked. */
  takeFrame({ viewpoint, viewNumber }: Frame): void {
    if (this.isFollowing.peek() && viewNumber === this.viewNumber) this.stage.viewport.setViewpoint(viewpoint);
  }

  #takeAim(point: Point) {
    const aim: { point: Point; cell?: string[] } = { point };
    const onAnswer = (cell?: string[]) => {
      aim.cell = cell;
      if (!cell || this.#aim !== aim) return;
      this.#pin(cell, point);
      this.host.requestFrame();
    };
    this.host.cellNear(point, AIMING_REACH * this.stage.grain).then(onAnswer, () => undefined);
    return aim;
  }

  #pin([column = "", row = ""]: string[], point: Point): void {
    this.stage.viewport.pin(column, row, ...point);
  }

  #movedByHand(): void {
    this.fitsAt = undefined;
    this.isFollowing.value = false;
    this.#moved();
  }

  #moved(): void {
    this.viewNumber++;
    this.isFitted = false;
    this.#aim = undefined;
    this.host.requestFrame();
  }
}
