//! A cryptographic hash that identifies a pattern, and is the same on every machine and in every release.

use super::square::Id;
use super::value::Pattern;
use crate::kernel::bits::Leaf;
use sha2::{Digest as _, Sha256};

/// The first 128 bits of a SHA-256.
type Hash = [u8; 16];

fn hash(bytes: &[u8]) -> Hash {
    *Sha256::digest(bytes).first_chunk().expect("a SHA-256 has 32 bytes")
}

impl Pattern {
    /// Hashes the cells (as a Merkle tree), the rule, the grid, the generation and the caller's `context`. Returns 32
    /// hexadecimal digits.
    pub(crate) fn digest(&self, context: &str) -> String {
        let tree = self.tree();
        let of_leaf =
            |leaf: &Leaf| hash(std::array::from_fn::<_, 32, _>(|row| leaf.row(row).to_le_bytes()).as_flattened());
        let leaves: Vec<Hash> = tree.leaves.iter().map(of_leaf).collect();
        let mut nodes = vec![Hash::default()];
        for children in &tree.nodes[1..] {
            let of_child = |id: Id| if id.is_leaf() { leaves[id.index()] } else { nodes[id.index()] };
            nodes.push(hash(children.map(of_child).as_flattened()));
        }
        let cells = u128::from_be_bytes(nodes[tree.root.id.index()]);
        // Two rule files may have one name.
        let rule_file = self.rule().state_rule().and_then(|rule| rule.file.as_deref()).unwrap_or_default();
        let whole = format!("{cells:x} {}{rule_file} {} {context}", self.rule_string(), self.generation());
        format!("{:032x}", u128::from_be_bytes(hash(whole.as_bytes())))
    }
}
