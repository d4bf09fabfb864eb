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

/** What changes only with an edit. */
export interface About {
  name: string | null;
  comments: string[];
  rule: string;
  grid: string | null;
  hasHexagons: boolean;
  /** By state. */
  colours: Rgb[];
  /** The generation of the last edit. */
  start: string;
  canUndo: boolean;
  canRedo: boolean;
}

/** What changes with each step. */
export interface Figures {
  summary: {
    generation: string;
    population: string;
    states?: Record<string, string>;
    background?: "dead" | "alive";
    bounding_box: Box | null;
  };
  /** The grid or else the box, as a viewport takes it. */
  extent: string | null;
  populations: number[];
  populationsSince: string | null;
  stepMilliseconds: number | null;
  fate: string | null;
}

export interface Layout {
  size: [columns: number, rows: number];
  area: [left: number, top: number, width: number, height: number];
  surround: Rgb;
  lines: Rgb | null;
  viewpoint: string;
  grain: number;
}

export interface Style {
  isDark: boolean;
  showsAges: boolean;
  hasLines: boolean;
}

/** Something to read as a pattern. */
export interface Source {
  kind: "file" | "text" | "packed";
  content: Blob | string;
  fileName?: string;
  /** Within a zip file. */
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

export interface Counted {
  apgcode: string;
  name: string | null;
  count: number;
}

export type Kind =
  "still_life" | "oscillator" | "spaceship" | "linear_growth" | "quadratic_growth" | "dies" | "settles" | "unknown";

interface Finding {
  kind: Kind;
  start: string;
  checked_to: string | null;
  bounding_box: Box | null;
}

/** As `life identify --json` prints it. */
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

/** As `life census --json` prints it. */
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
