//! Random rules with more than two states, and patterns under them.

use fastrand::Rng;
use life::format::ReadOptions;
use life::{Pattern, Rule};

/// Each with the number of its neighbours, and its symmetries beside `none` and `permute`.
const NEIGHBOURHOODS: [(&str, usize, &[&str]); 4] = [
    ("vonNeumann", 4, &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    ("Moore", 8, &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"]),
    ("hexagonal", 6, &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", 2, &["reflect"]),
];

/// On either side of each size at which states are held in another way.
fn state_count(rng: &mut Rng) -> u32 {
    rng.choice([3, 3, 4, 4, 5, 6, 16, 17, 40, 256]).unwrap()
}

pub fn generations_rule(rng: &mut Rng) -> Rule {
    let states = state_count(rng);
    let mut counts = |first: u8, last: u8| {
        (first..=last).filter(|_| rng.u8(..5) < 2).map(|count| count.to_string()).collect::<String>()
    };
    let spellings = [
        format!("{}/2{}/{states}", counts(0, 8), counts(3, 8)),
        format!("{}/{}/{states}", counts(0, 8), counts(1, 8)),
        format!("{}/2{}/{states}H", counts(0, 6), counts(3, 6)),
        format!("{}/{}/{states}V", counts(0, 4), counts(1, 4)),
        format!("{}4-aq/2-a3{}/{states}", counts(0, 3), counts(5, 8)),
        // `A` is six zero bits, which keeps B0 out.
        format!("MAPA{}A/{states}", (0..84).map(|_| rng.alphanumeric()).collect::<String>()),
        format!("23/3/{states}"),
    ];
    rng.choice(spellings).unwrap().parse().unwrap()
}

/// The file of a rule named `Random`. Its variables hold most states, so that its transitions often match.
pub fn table(rng: &mut Rng) -> String {
    let (neighbourhood, neighbours, symmetries) = rng.choice(NEIGHBOURHOODS).unwrap();
    let symmetry = rng.choice([&["none", "permute"], symmetries].concat()).unwrap();
    let states = if rng.u8(..8) == 0 { 2 } else { state_count(rng) };
    let mut lines =
        vec![format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}")];
    let mut subset = |most: usize| {
        let mut values: Vec<String> = (0..states).map(|state| state.to_string()).collect();
        rng.shuffle(&mut values);
        values[..rng.usize(1 + values.len() / 2..=values.len()).min(most)].join(",")
    };
    // Only the narrow ones are bound. Few sets make few permutations, which Golly lists one by one.
    let wide = [subset(256), subset(256)];
    lines.extend((0..=neighbours).map(|place| format!("var w{place}={{{}}}", wide[place % 2])));
    lines.extend(["b", "a"].map(|name| format!("var {name}={{{}}}", subset(3))));
    lines.push(vec!["0"; neighbours + 2].join(","));
    // Many lines over many states would be refused as too large.
    for _ in 0..rng.usize(1..if states > 17 { 5 } else { 12 }) {
        let mut entries: Vec<String> = (0..=neighbours).map(|place| format!("w{place}")).collect();
        for _ in 0..rng.usize(..4) {
            let state = rng.u32(..states).to_string();
            entries[rng.usize(..=neighbours)] = rng.choice(["a", "a", "b", "0", &state]).unwrap().into();
        }
        let bound = entries.iter().rev().find(|entry| ["a", "b"].contains(&entry.as_str())).filter(|_| rng.bool());
        entries.push(bound.cloned().unwrap_or_else(|| rng.u32(..states).to_string()));
        lines.push(entries.join(","));
    }
    lines.join("\n") + "\n"
}

/// The rule of a file whose name is `Random`.
pub fn rule_of(file: &str) -> life::Result<Rule> {
    Ok(ReadOptions::default().with_rule_file("Random.rule", file)?.find_rule("Random")?.rule)
}

/// A rule such as `LifeHistory`, with a population that counts its marks.
pub fn with_marks(name: &str) -> Rule {
    ReadOptions::default().with_all_states().find_rule(name).unwrap().rule
}

/// Gives each cell a state. Under Generations half of them are alive, since no others count.
pub fn with_random_states(rng: &mut Rng, pattern: &Pattern, rule: Rule) -> Pattern {
    let (last, is_generations) = ((rule.states() - 1) as u8, rule.to_string().contains(['/', ',']));
    let mut state = || if is_generations && rng.bool() { 1 } else { rng.u8(1..=last) };
    let cells = pattern.cells().unwrap().into_iter().map(|(x, y)| (x, y, state()));
    Pattern::from_states(rule, cells).unwrap().with_grid(pattern.grid().copied()).unwrap()
}

/// With random states, under a rule of any family.
pub fn under_a_random_rule(rng: &mut Rng, pattern: Pattern) -> Pattern {
    let rule = match rng.u8(..10) {
        0..4 => generations_rule(rng),
        4..8 => rule_of(&table(rng)).unwrap(),
        8 => rng.choice(["WireWorld", "JvN29", "Nobili32", "Hutton32"]).unwrap().parse().unwrap(),
        _ => with_marks(rng.choice(["LifeHistory", "B2/S34HSuper", "B2-a/S12Super", "B36/S23Investigator"]).unwrap()),
    };
    with_random_states(rng, &pattern, rule)
}
