//! A square as two layers.

use crate::collections::Map;
use crate::engine::hashlife::intern::{Interner, StoreFull};
use crate::pattern::square::{Id, Intern, LEAF_LEVEL, Level, Squares};
use crate::platform::stack::deeper;

/// The same square in the first and in the second layer. No cell lives in both.
pub(in crate::engine::hashlife) type Layers<T> = [T; 2];

/// The union of the layers.
pub(in crate::engine::hashlife) fn merge_layers(
    interner: &mut Interner<'_>,
    level: Level,
    layers: Layers<Id>,
) -> Result<Id, StoreFull> {
    merge(interner, level, layers, &mut Map::default())
}

fn merge(
    interner: &mut Interner<'_>,
    level: Level,
    layers: Layers<Id>,
    merged: &mut Map<Layers<Id>, Id>,
) -> Result<Id, StoreFull> {
    let [first, second] = layers;
    if first.is_empty() {
        return Ok(second);
    }
    if second.is_empty() {
        return Ok(first);
    }
    if level == LEAF_LEVEL {
        return interner.leaf(&interner.cells(first).merged(interner.cells(second), |a, b| a | b));
    }
    if let Some(&known) = merged.get(&layers) {
        return Ok(known);
    }
    let mut children = interner.children(first);
    for (child, other) in children.iter_mut().zip(interner.children(second)) {
        *child = deeper(|| merge(interner, level - 1, [*child, other], merged))?;
    }
    let union = interner.node(children)?;
    merged.insert(layers, union);
    Ok(union)
}
