/** The rule presets, by family. Each has a label, and the library's name for the rule if that differs. */
export const PRESETS: Record<string, [label: string, name?: string][]> = {
  "Like Life": [
    ["Life"],
    ["HighLife"],
    ["Day & Night"],
    ["Seeds"],
    ["Life without Death"],
    ["Maze"],
    ["2x2"],
    ["Morley"],
    ["Replicator"],
    ["Diamoeba"],
    ["Anneal"],
    ["Coral"],
  ],
  "Other neighbourhoods": [
    ["tlife"],
    ["Just Friends"],
    ["Snowflakes"],
    ["Hexagonal", "B2/S34H"],
    ["Callahan's hexagonal", "B2o/S2m34H"],
    ["Rule 30", "W30"],
  ],
  Generations: [["Brian's Brain"], ["Star Wars"], ["Fireworks"], ["Bloomerang"], ["Lava"], ["Frogs"]],
  "Larger than Life": [["Bosco's Rule"], ["Majority"], ["Waffle"], ["Gnarl"]],
  "Circuits and marks": [["WireWorld"], ["Von Neumann", "JvN29"], ["LifeHistory"], ["LifeSuper"]],
};
