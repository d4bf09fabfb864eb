//! Every way to step a block, against the rule applied one cell at a time.

use super::bits::Block;
use super::compiled::Kernel;
use super::simd::Simd;
use super::step::Span;
use crate::rule::Rule;
use fastrand::Rng;

fn is_alive(block: &Block, x: usize, y: usize) -> bool {
    block[y % 8][y / 8] >> x & 1 != 0
}

#[test]
fn every_instruction_set_follows_the_table_by_gates_and_by_lookup() {
    let rng = &mut Rng::with_seed(1);
    // `A` is six zero bits, which keeps B0 out.
    let random_table = format!("MAPA{}", (0..85).map(|_| rng.alphanumeric()).collect::<String>());
    // Miri takes minutes to compile a large circuit.
    let circuits = if cfg!(miri) { vec!["W30"] } else { vec!["W30", "B2-a/S12", "B2/S34H", &random_table] };
    for name in circuits.into_iter().chain(["B3/S23", "B3678/S34678"]) {
        let rule: Rule = name.parse().unwrap();
        let before: Block = std::array::from_fn(|_| std::array::from_fn(|_| rng.u64(..)));
        for simd in Simd::available() {
            let kernel = Kernel::new(&rule, Some(simd)).unwrap();
            for (way, kernel) in [("as it is", kernel.clone()), ("without lookup", kernel.without_lookup())] {
                let after = kernel.step_block(&before, Span::from_even(1));
                for (x, y) in (1..63).flat_map(|x| (1..63).map(move |y| (x, y))) {
                    let square = [y - 1, y, y + 1].map(|y| [x - 1, x, x + 1].map(|x| is_alive(&before, x, y)));
                    assert_eq!(is_alive(&after, x, y), rule.next_state(square), "{name}, {simd} {way}, ({x}, {y})");
                }
            }
        }
    }
}
