// The records that the engine takes and gives as JSON. Counts and coordinates are text, since they may have hundreds
// of digits.

export type Rgb = [red: number, green: number, blue: number];
export type Orientation = "same" | "rot90" | "rot270" | "flipx" | "flipy";

export interface Box {
  x_min: string;
  y_min: string;
  x_max: string;
  y_max: string;
  width: string;
  height: string;
}

/** The properties of the pattern that change only with an edit. */
export interface About {
  name: string | null;
  comments: string[];
  rule: string;
  grid: string | null;
  hasHexagons: boolean;
  /** The colour of each state, indexed by state. */
  colours: Rgb[];
  /** The generation of the last edit. */
  start: string;
  canUndo: boolean;
  canRedo: boolean;
}

/** The statistics that change with each step. */
export interface Figures {
  summary: {
    generation: string;
    population: string;
    states?: Record<string, string>;
    background?: "dead" | "alive";
    bounding_box: Box | null;
  };
  /** The corners of the bounded grid, or else of the bounding box, as the JSON that `Viewport.fit` takes. */
  extent: string | null;
  /** The population at each recent step, and the generation of the first of them. */
  populations: number[];
  populationsSince: string | null;
  stepMilliseconds: number | null;
  /** A phrase for what the pattern has been seen to do, such as "moves, period 4". */
  fate: string | null;
}

/** Where and how to draw a frame's bitmap. */
export interface Layout {
  size: [columns: number, rows: number];
  /** The area that the frame covers, as `Viewport.place` takes it. */
  area: [left: number, top: number, width: number, height: number];
  /** The colour around the frame. */
  surround: Rgb;
  /** The colour of the grid lines, or null if there are none. */
  lines: Rgb | null;
  /** The centre and the scale that the frame was rendered at. */
  viewpoint: string;
  /** The width of the smallest dot, in device pixels. */
  grain: number;
}

export interface Style {
  isDark: boolean;
  showsAges: boolean;
  hasLines: boolean;
}

/** A file, text or link data ("packed") to read as a pattern, with the options for reading it. */
export interface Source {
  kind: "file" | "text" | "packed";
  content: Blob | string;
  fileName?: string;
  /** The entry to read, if the file is a zip archive. */
  member?: string;
  rule?: string;
  dithers?: boolean;
  longestSide?: number;
}

export type Edit =
  | { do: "reset" | "undo" | "redo" | "stamp" | "erase" }
  | { do: "stroke"; state: number }
  | { do: "fill"; density: number }
  | { do: "move"; orientation: Orientation; by: [right: string, down: string] }
  | { do: "setRule"; rule: string; isFromFile?: boolean };

/** A kind of object, and how many of it were found. */
export interface Counted {
  apgcode: string;
  name: string | null;
  count: number;
}

export type Kind =
  "still_life" | "oscillator" | "spaceship" | "linear_growth" | "quadratic_growth" | "dies" | "settles" | "unknown";

/** The fields that the results of identify and census share. */
interface Finding {
  kind: Kind;
  start: string;
  checked_to: string | null;
  bounding_box: Box | null;
}

/** The result of identify, in the form that `life identify --json` prints. */
export interface Identity extends Finding {
  since: string | null;
  period: string | null;
  mod: string | null;
  speed: string | null;
  apgcode: string | null;
  name: string | null;
  heat: number | null;
  volatility: number | null;
  population_period: string | null;
  min_population: string | null;
  max_population: string | null;
  symmetry: string | null;
  min_rule: string | null;
  max_rule: string | null;
  emits: Counted[] | null;
}

/** The result of a census, in the form that `life census --json` prints. */
export interface Census extends Finding {
  lifespan: string | null;
  population: string | null;
  objects: Counted[];
  ships: (Counted & { direction: string })[];
  partial: { generation: string; objects: Counted[]; active_population: string } | null;
}

export interface Builtin {
  name: string;
  title: string | null;
  description: string | null;
}
