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
  "Larger than Life": [
    ["Bosco's Rule"],
    ["Majority", "R4,C0,M1,S41..81,B41..81,NM"],
    ["Waffle"],
    ["Gnarl", "R1,C0,M1,S1..1,B1..1,NN"],
  ],
  "Circuits and marks": [["WireWorld"], ["Von Neumann", "JvN29"], ["LifeHistory"], ["LifeSuper"]],
};
